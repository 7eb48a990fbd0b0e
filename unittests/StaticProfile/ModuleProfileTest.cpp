#include "rbc/StaticProfile/ModuleProfile.h"
#include "ParseIR.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

namespace {

/// A loop in @f, with the given entry count and weights.
std::string loop(StringRef Calls, StringRef Weights) {
  return (R"(
    define void @f(i1 %c) !prof !0 {
      br label %head
    head:
      br i1 %c, label %body, label %after, !prof !1
    body:
      call void @g()
      br label %head
    after:
      ret void
    }
    declare void @g()
    !0 = !{!"function_entry_count", i64 )" +
          Calls + R"(}
    !1 = !{!"branch_weights", )" +
          Weights + "}")
      .str();
}

class ModuleProfileTest : public testing::Test {
protected:
  void load(StringRef Text, uint64_t Largest,
            ProfileSummary::Kind Kind = ProfileSummary::PSK_Instr) {
    M = parseIR(Context, Text);
    ProfileSummary Summary(Kind, {{900000, 500, 1}, {990000, 20, 2}}, Largest,
                           Largest, Largest, 1, 2, 1);
    M->setProfileSummary(Summary.getMD(Context), Kind);
    F = M->getFunction("f");
    Profile.emplace(*M);
  }
  BasicBlock &block(StringRef Name) {
    return *cast<BasicBlock>(F->getValueSymbolTable()->lookup(Name));
  }
  double count(StringRef Name) { return Profile->count(block(Name)); }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  Function *F = nullptr;
  std::optional<ModuleProfile> Profile;
};

TEST_F(ModuleProfileTest, LoopLeftByExit) {
  load(loop("1", "i32 100000, i32 0"), 100000);
  EXPECT_EQ(Profile->kind(), ProfileKind::Instrumented);
  EXPECT_EQ(count("head"), 100000);
  EXPECT_EQ(count("body"), 100000);
  EXPECT_EQ(count("after"), 0);
}

TEST_F(ModuleProfileTest, HotBodyThatWasNeverEntered) {
  load(loop("0", "i32 5000, i32 0"), 5000);
  EXPECT_FALSE(Profile->neverRan(*F));
  EXPECT_EQ(count("body"), 5000);
}

TEST_F(ModuleProfileTest, CountsNearTheLimit) {
  load(loop("4611686018427387904", "i32 4000000000, i32 2000000000"),
       ~0ULL >> 1);
  EXPECT_DOUBLE_EQ(count("body"), 0x1p63);
  EXPECT_DOUBLE_EQ(count("after"), 0x1p62);
}

TEST_F(ModuleProfileTest, ScalingDoesNotHideTheExitOfALoop) {
  load(loop("1", "i32 4000000000, i32 0"), 12000000000);
  EXPECT_GE(count("body"), 4e9);
  EXPECT_DOUBLE_EQ(count("after"), 1);
}

TEST_F(ModuleProfileTest, ProbabilitiesFromAnOptimiserAreNotCounts) {
  load(loop("10", "i32 1610612736, i32 536870912"), 30);
  EXPECT_DOUBLE_EQ(count("body"), 30);
}

TEST_F(ModuleProfileTest, HintsAreNotCounts) {
  load(loop("0", "!\"expected\", i32 2000, i32 1"), 30);
  EXPECT_TRUE(Profile->neverRan(*F));
  EXPECT_EQ(count("body"), 0);
}

TEST_F(ModuleProfileTest, BlankProfileShowsNothingToBeCold) {
  load(loop("0", "i32 0, i32 0"), 0);
  EXPECT_FALSE(Profile->neverRan(*F));
  EXPECT_EQ(Profile->evidence(*F), Evidence::Estimated);
  EXPECT_EQ(Profile->match().Described, 0U);
}

TEST_F(ModuleProfileTest, SamplesInTheBodyOutweighFewAtTheEntry) {
  load(loop("1", "i32 900, i32 100"), 1000, ProfileSummary::PSK_Sample);
  EXPECT_EQ(Profile->evidence(*F), Evidence::Sampled);
  EXPECT_NEAR(count("body"), 900, 1e-9);
}

TEST_F(ModuleProfileTest, RepairsAnEdgeThatItsTargetContradicts) {
  load(R"(
    define void @f(i1 %c) !prof !0 {
    guessed:
      br i1 %c, label %counted, label %end, !prof !1
    counted:
      br i1 %c, label %then, label %end, !prof !2
    then:
      br label %end
    end:
      ret void
    }
    !0 = !{!"function_entry_count", i64 100}
    !1 = !{!"branch_weights", i32 1, i32 101}
    !2 = !{!"branch_weights", i32 61, i32 31})",
       100);
  EXPECT_TRUE(Profile->writeInferredWeights(*F));
  SmallVector<uint32_t> Weights;
  extractBranchWeights(*block("guessed").getTerminator(), Weights);
  EXPECT_EQ(Weights, SmallVector<uint32_t>({91, 11}));
}

TEST_F(ModuleProfileTest, WritesWeightsOnAComputedGoto) {
  load(R"(
    define void @f(i1 %c, ptr %to) !prof !0 {
      br i1 %c, label %dispatch, label %end, !prof !1
    dispatch:
      indirectbr ptr %to, [label %hot, label %unused, label %calls]
    hot:
      br i1 %c, label %dispatch, label %end, !prof !2
    unused:
      br i1 %c, label %dispatch, label %end
    calls:
      call void @helper()
      br label %dispatch
    end:
      ret void
    }
    define internal void @helper() !prof !3 { ret void }
    !0 = !{!"function_entry_count", i64 1}
    !1 = !{!"branch_weights", i32 2, i32 1}
    !2 = !{!"branch_weights", i32 100, i32 2}
    !3 = !{!"function_entry_count", i64 30})",
       100);
  EXPECT_EQ(Profile->kind(), ProfileKind::FrontEnd);
  EXPECT_EQ(count("dispatch"), 130);
  EXPECT_EQ(count("unused"), 0);

  EXPECT_TRUE(Profile->writeInferredWeights(*F));
  SmallVector<uint32_t> Weights;
  extractBranchWeights(*block("dispatch").getTerminator(), Weights);
  EXPECT_EQ(Weights, SmallVector<uint32_t>({101, 1, 31}));
  EXPECT_FALSE(hasProfMD(*block("unused").getTerminator()));
}

} // namespace
