// Runs random loop nests, and compares the dependences with brute force.

#include "GeneratedFunction.h"
#include "rbc/ScevLite/Dependences.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

namespace {

constexpr unsigned MaxBlocks = 4000;

/// A nest over one array, `f(array, n, m)`. A perfect one is worth
/// interchanging.
class RandomNest : public GeneratedFunction {
public:
  RandomNest(unsigned Seed, bool IsPerfect)
      : GeneratedFunction(Seed), IsPerfect(IsPerfect) {
    Ty = B.getIntNTy(pick({8, 32, 32, 32, 64, 64}));
    NoWrap = Ty->getBitWidth() > 8 && below(4);
    start(B.getInt32Ty(), {B.getPtrTy(), Ty, Ty});
    Total = newVariable(B.getInt32(1));
    RowLength =
        below(2) && !IsPerfect ? constant(pick({4, 6, 8})) : F->getArg(1);
    if (IsPerfect && below(2))
      RowLength = constant(16);
    loop(pick({1, 2, 2, 2, 3}) + (IsPerfect && below(2)));
    B.CreateRet(read(Total));
    runPasses(pick({"mem2reg,early-cse,simplifycfg",
                    "mem2reg,early-cse,loop(loop-rotate),simplifycfg",
                    "mem2reg,early-cse,simplifycfg,loop(loop-rotate,indvars),"
                    "simplifycfg"}));
  }

  std::vector<uint64_t> input() { return {1 << 20, below(7), below(6)}; }

private:
  Value *constant(int64_t N) { return ConstantInt::getSigned(Ty, N); }
  Value *add(Value *X, Value *Y) {
    return B.CreateAdd(X, Y, "", false, NoWrap);
  }
  Value *multiply(Value *X, Value *Y) {
    return B.CreateMul(X, Y, "", false, NoWrap);
  }
  Value *counter() { return read(Counters[below(Counters.size())]); }

  Value *subscript() {
    Value *Index = below(8) ? counter() : constant(below(3));
    if (below(4) == 0)
      Index = multiply(Index, constant(pick({-1, 2, 2, 3, 64})));
    if (below(6) == 0)
      Index = add(Index, below(2) ? counter() : F->getArg(1 + below(2)));
    if (below(30) == 0)
      Index = B.CreateAnd(Index, constant(5));
    return below(3) ? Index : add(Index, constant(pick({-2, -1, 1, 1, 2, 5})));
  }

  Value *address(Type *Element) {
    Value *Index = subscript();
    for (unsigned I = IsPerfect ? 1 : pick({0, 1, 1, 2}); I; --I) {
      Value *Row = multiply(
          IsPerfect && below(2) ? read(Counters.back()) : Index, RowLength);
      Index = add(Row, subscript());
    }
    Index = B.CreateIntCast(Index, B.getInt64Ty(), NoWrap || below(2));
    return B.CreateGEP(Element, F->getArg(0), Index, "",
                       below(8) ? GEPNoWrapFlags::inBounds()
                                : GEPNoWrapFlags::none());
  }

  void statement() {
    Type *Element = B.getIntNTy(IsPerfect ? 32 : pick({32, 32, 32, 32, 8, 64}));
    Value *From = address(Element);
    Value *Loaded =
        B.CreateIntCast(B.CreateLoad(Element, From), B.getInt32Ty(), false);
    if (below(3) == 0) {
      auto Op = pick({Instruction::Add, Instruction::Add, Instruction::Sub,
                      Instruction::Xor, Instruction::Mul});
      Value *Old = read(Total);
      B.CreateStore(below(4) ? B.CreateBinOp(Op, Old, Loaded)
                             : B.CreateBinOp(Op, Loaded, Old),
                    Total);
      return;
    }
    Value *Mixed = B.CreateMul(Loaded, B.getInt32(7));
    Mixed =
        B.CreateAdd(Mixed, B.CreateIntCast(counter(), B.getInt32Ty(), true));
    Value *To = below(2) ? From : address(Element);
    B.CreateStore(B.CreateIntCast(Mixed, Element, false), To);
  }

  void body(unsigned LoopsLeft) {
    if (LoopsLeft && below(IsPerfect ? 12 : 3) == 0)
      statement();
    if (LoopsLeft)
      loop(LoopsLeft);
    if (LoopsLeft && !IsPerfect && below(6) == 0)
      loop(1);
    if (LoopsLeft)
      return;
    statement();
    if (below(4))
      return;
    Value *X = counter();
    emitIf(
        B.CreateICmp(CmpInst::Predicate(CmpInst::ICMP_EQ + below(10)), X,
                     subscript()),
        [&] { statement(); }, [] {});
  }

  void loop(unsigned LoopsLeft) {
    auto Bound = [&](Value *Usual) {
      return !Counters.empty() && below(IsPerfect ? 16 : 4) == 0 ? counter()
                                                                 : Usual;
    };
    Value *Low = Bound(constant(pick({0, 0, 1})));
    Value *High = Bound(below(IsPerfect ? 8 : 3)
                            ? F->getArg(pick({1, 1, 2}))
                            : constant(IsPerfect ? 10 : 1 + below(6)));
    bool Up = below(5);
    auto Predicate =
        pick({CmpInst::ICMP_SLT, CmpInst::ICMP_SLT, CmpInst::ICMP_SLT,
              CmpInst::ICMP_SLE, CmpInst::ICMP_ULT, CmpInst::ICMP_NE});
    AllocaInst *Counter = Counters.emplace_back(newVariable(Up ? Low : High));
    auto Condition = [&] {
      return Up ? B.CreateICmp(Predicate, read(Counter), High)
                : B.CreateICmp(Predicate, Low, read(Counter));
    };
    emitLoop(below(8), Condition, [&](BasicBlock *) {
      body(LoopsLeft - 1);
      B.CreateStore(
          add(read(Counter), constant(pick({1, 1, 1, 1, 2}) * (Up ? 1 : -1))),
          Counter);
    });
    Counters.pop_back();
  }

  bool IsPerfect, NoWrap;
  IntegerType *Ty;
  Value *RowLength;
  AllocaInst *Total;
  SmallVector<AllocaInst *> Counters;
};

struct Execution {
  Instruction *Access;
  /// The loops around it, outermost first, each with its iteration.
  SmallVector<std::pair<const Loop *, int64_t>, 4> Nest;
};

class TracedRun : public Interpreter {
public:
  using Interpreter::Interpreter;
  std::vector<Execution> Trace;
  /// The places in Trace that touch each byte.
  std::map<uint64_t, std::vector<unsigned>> Touches;

private:
  void executed(Instruction &I) override {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer)
      return;
    for (unsigned Byte = 0;
         Byte != getLoadStoreType(&I)->getIntegerBitWidth() / 8; ++Byte)
      Touches[valueOf(Pointer)->getZExtValue() + Byte].push_back(Trace.size());
    auto &Nest = Trace.emplace_back(Execution{&I, {}}).Nest;
    for (const Loop *L = LI.getLoopFor(I.getParent()); L;
         L = L->getParentLoop())
      Nest.insert(Nest.begin(), {L, Iterations[L]});
  }
};

bool allows(const Dependence &Dep, ArrayRef<int64_t> Distances) {
  return any_of(Dep.Vectors, [&](const DirectionVector &Vector) {
    return equal(Vector, Distances, [](const Direction &D, int64_t Distance) {
      unsigned Way = Distance > 0   ? Direction::Before
                     : Distance < 0 ? Direction::After
                                    : Direction::Same;
      return D.Possible & Way && D.Distance.value_or(Distance) == Distance;
    });
  });
}

TEST(ScevLiteProperty, DependencesCoverEveryOverlap) {
  unsigned Overlaps = 0, Independent = 0;
  for (unsigned Seed = 0; Seed != numberOfSeeds(200); ++Seed) {
    RandomNest Program(Seed, /*IsPerfect=*/false);
    Function &F = *Program.F;
    DominatorTree DT(F);
    LoopInfo LI(DT);
    TargetLibraryInfoImpl Library(F.getParent()->getTargetTriple());
    TargetLibraryInfo TLI(Library);
    AAResults AA(TLI);
    ScevLite SL(F, LI, DT);
    Dependences Deps(F, SL, AA);
    std::map<std::tuple<Instruction *, Instruction *, const Loop *>, Dependence>
        Answers;

    // Checks the answer for the whole function, and for each loop whose run
    // holds both executions.
    auto Covers = [&](const Execution &A, const Execution &B) {
      SmallVector<int64_t, 4> Distances;
      for (auto [From, To] : zip(A.Nest, B.Nest))
        if (From.first == To.first)
          Distances.push_back(To.second - From.second);
      for (unsigned Level = 0;
           Level == 0 || (Level < Distances.size() && !Distances[Level - 1]);
           ++Level) {
        const Loop *Scope = Level ? A.Nest[Level].first : nullptr;
        auto [Answer, IsNew] = Answers.try_emplace({A.Access, B.Access, Scope});
        if (IsNew)
          Answer->second = Deps.depends(*A.Access, *B.Access, Scope);
        if (!allows(Answer->second, ArrayRef(Distances).drop_front(Level)))
          return false;
      }
      return true;
    };

    for (unsigned Try = 0; Try != 3; ++Try) {
      std::vector<uint64_t> Input = Program.input();
      TracedRun Run(F, LI);
      if (Run.run(Input, MaxBlocks / 4) != Interpreter::Outcome::Returned)
        continue;
      DenseSet<std::pair<unsigned, unsigned>> Seen;
      for (const auto &[Byte, All] : Run.Touches) {
        ArrayRef<unsigned> Places = ArrayRef(All).take_front(24);
        for (unsigned A : Places)
          for (unsigned B : Places)
            ASSERT_TRUE(A == B || !Seen.insert({A, B}).second ||
                        Covers(Run.Trace[A], Run.Trace[B]))
                << "seed " << Seed << ", input "
                << testing::PrintToString(Input) << '\n'
                << to_string(*Run.Trace[A].Access)
                << to_string(*Run.Trace[B].Access) << Program.text();
      }
      Overlaps += Seen.size();
      if (!Run.Trace.empty())
        Independent +=
            Deps.depends(*Run.Trace.front().Access, *Run.Trace.back().Access)
                .isIndependent();
    }
  }
  EXPECT_GT(Overlaps, 10000u);
  EXPECT_GT(Independent, 10u);
}

TEST(ScevLiteProperty, NestTransformsKeepMemory) {
  unsigned Interchanged = 0;
  for (unsigned Seed = 0; Seed != numberOfSeeds(200) && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    RandomNest Program(Seed, /*IsPerfect=*/true);
    std::vector<uint64_t> Inputs[] = {Program.input(), Program.input(),
                                      Program.input()};
    Interchanged +=
        Program.expectSameAfter("scev-lite-interchange", Inputs, MaxBlocks);
    Program.expectSameAfter("scev-lite-fold,scev-lite-exit-values", Inputs,
                            MaxBlocks);
  }
  EXPECT_GT(Interchanged, 10u);
}

} // namespace
