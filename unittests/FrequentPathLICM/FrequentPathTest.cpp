#include "rbc/FrequentPathLICM/FrequentPath.h"
#include "ParseIR.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Regex.h"
#include <gtest/gtest.h>
#include <set>

using namespace llvm;
using namespace rbc;

namespace {

class FrequentPathTest : public testing::Test {
protected:
  /// Finds the path of the loop at %h. `W(1, 9)` in \p Blocks gives weights.
  std::string find(std::string Blocks) {
    for (Regex Weights(R"(W\(([^)]*)\))"); Weights.match(Blocks);)
      Blocks = Weights.sub(R"(, !prof !{!"branch_weights", \1})", Blocks);
    std::unique_ptr<Module> M = parseIR(
        Context, "define void @f(i1 %c, i32 %n) {\nentry: br label %h\n" +
                     Blocks + "\nexit: ret void }");
    Function &F = *M->begin();
    LoopInfo Loops{DominatorTree(F)};
    FrequentPath Path(**Loops.begin(), Frequencies::compute(F), 0.8);
    Entries = Path.entries();
    SideExitsPerIteration = Path.sideExits() / Path.iterations();
    std::set<std::string> Names;
    for (BasicBlock *BB : Path.blocks())
      Names.insert(BB->getName().str());
    return join(Names, " ");
  }

  std::string findInDiamond(const std::string &Weights) {
    return find("h: br i1 %c, label %a, label %b " + Weights + R"(
      a: br label %l
      b: br label %l
      l: br i1 %c, label %h, label %exit W(i32 99, i32 1))");
  }

  LLVMContext Context;
  double Entries = 0, SideExitsPerIteration = 0;
};

TEST_F(FrequentPathTest, LikelyStartsAtTheThreshold) {
  EXPECT_EQ(findInDiamond("W(i32 80, i32 20)"), "a h l");
  EXPECT_NEAR(SideExitsPerIteration, 0.2, 1e-6);
  EXPECT_NEAR(Entries, 1, 1e-6);
}

TEST_F(FrequentPathTest, BothSidesStayWhereNeitherIsLikely) {
  EXPECT_EQ(findInDiamond("W(i32 79, i32 21)"), "a b h l");
  EXPECT_EQ(SideExitsPerIteration, 0);
}

TEST_F(FrequentPathTest, SwitchSumsCasesAndKeepsSeveralLatches) {
  EXPECT_EQ(find(R"(
    h: switch i32 %n, label %exit [ i32 0, label %a  i32 1, label %b
                                    i32 2, label %b  i32 3, label %r ]
         W(i32 1, i32 60, i32 12, i32 12, i32 15)
    a: br label %h
    b: br label %h
    r: br label %h)"),
            "a b h");
}

TEST_F(FrequentPathTest, TheExitOfAnInnerLoopIsFrequent) {
  EXPECT_EQ(find(R"(
    h: br label %i
    i: br i1 %c, label %r, label %j W(i32 1, i32 9999)
    r: br label %j
    j: br i1 %c, label %i, label %l W(i32 99, i32 1)
    l: br i1 %c, label %h, label %exit W(i32 99, i32 1))"),
            "h i j l");
}

} // namespace
