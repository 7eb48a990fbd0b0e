// The algebra of chains, and the queries that other parts of rbc make.

#include "ParseIR.h"
#include "rbc/ScevLite/Dependences.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

namespace {

class ScevLiteTest : public testing::Test {
protected:
  const Expr *number(uint64_t N) { return A.constant(32, N); }
  const Expr *chain(Operation Op, uint64_t Start, const Expr *Step) {
    return A.chain(Op, number(Start), Step, L);
  }
  const Expr *sum(uint64_t Start, const Expr *Step) {
    return chain(Operation::Add, Start, Step);
  }
  Instruction &named(StringRef Name) {
    return *cast<Instruction>(F.getValueSymbolTable()->lookup(Name));
  }

  LLVMContext Context;
  std::unique_ptr<Module> M = parseIR(Context, R"(
    define void @f(ptr %a) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %from = getelementptr inbounds i32, ptr %a, i64 %i
      %to = getelementptr inbounds i32, ptr %from, i64 3
      %load = load i32, ptr %from
      store i32 %load, ptr %to
      %next = add nsw i64 %i, 1
      %more = icmp slt i64 %next, 100
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    })");
  Function &F = *M->begin();
  DominatorTree DT{F};
  LoopInfo LI{DT};
  const Loop &L = **LI.begin();
  ScevLite SL{F, LI, DT};
  Algebra &A = SL.getAlgebra();
};

TEST_F(ScevLiteTest, ChainsAddAndMultiply) {
  const Expr *I = sum(0, number(1));
  EXPECT_EQ(A.add(sum(1, number(2)), sum(3, number(4))), sum(4, number(6)));
  EXPECT_EQ(A.subtract(sum(5, number(1)), I), number(5));
  EXPECT_EQ(A.multiply(I, I), sum(0, sum(1, number(2))));
  EXPECT_EQ(A.multiply(chain(Operation::Mul, 2, number(3)),
                       chain(Operation::Mul, 5, number(7))),
            chain(Operation::Mul, 10, number(21)));
}

TEST_F(ScevLiteTest, ClosedFormsWrapExactly) {
  const Expr *Quadratic = sum(3, sum(4, number(5)));
  for (uint64_t N : {0u, 1u, 2u, 10u, 3000000000u})
    EXPECT_EQ(A.atIteration(Quadratic, L, number(N)),
              number(3 + 4 * N + 5 * (N * (N - 1) / 2)));
  EXPECT_EQ(A.atIteration(chain(Operation::Mul, 3, number(2)), L, number(31)),
            number(1u << 31));
  EXPECT_EQ(
      A.atIteration(chain(Operation::Mul, 1, sum(1, number(1))), L, number(5)),
      number(120));
}

TEST_F(ScevLiteTest, GivesTripCounts) {
  EXPECT_EQ(SL.getConstantTripCount(L), 100u);
  EXPECT_EQ(SL.getMaxTripCount(L), 100u);
}

TEST_F(ScevLiteTest, GivesCarriedDistances) {
  TargetLibraryInfoImpl Library(M->getTargetTriple());
  TargetLibraryInfo TLI(Library);
  AAResults AA(TLI);
  Dependences Deps(F, SL, AA);
  Instruction &Load = named("load"), &Store = *Load.getNextNode();
  EXPECT_EQ(Deps.depends(Store, Load, &L).carriedDistance(), 3u);
  EXPECT_EQ(Deps.depends(Load, Store, &L).carriedDistance(), std::nullopt);
  EXPECT_TRUE(Deps.depends(Store, Store, &L).isIndependent());
  EXPECT_EQ(Deps.getMaxVectorWidth(L), 3u);
}

} // namespace
