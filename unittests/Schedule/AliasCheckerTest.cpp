#include "ScheduleTest.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace rbc::machine;

namespace {

class AliasCheckerTest : public ScheduleTest {
protected:
  AliasCheckerTest()
      : ScheduleTest(R"(
    define void @f(ptr %p, ptr %q, ptr noalias %own, i64 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %here = getelementptr inbounds i64, ptr %p, i64 %i
      %ahead = getelementptr inbounds i64, ptr %here, i64 3
      store i64 %n, ptr %ahead
      %behind = load volatile i64, ptr %here
      %middle = getelementptr inbounds i8, ptr %ahead, i64 4
      %half = load volatile i32, ptr %middle
      %other = load volatile i64, ptr %q
      %apart = load volatile i64, ptr %own
      %next = add nsw i64 %i, 1
      %more = icmp slt i64 %next, %n
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    })") {}

  bool followsStore(StringRef Load, unsigned Iterations) {
    return Aliases->conflicts(first(Opcode::Store), named(Load),
                              **FAM.getResult<LoopAnalysis>(F).begin(),
                              Iterations);
  }
};

TEST_F(AliasCheckerTest, DifferentPointersNeedAProof) {
  for (unsigned Iterations : {0, 1}) {
    EXPECT_TRUE(followsStore("other", Iterations));
    EXPECT_FALSE(followsStore("apart", Iterations));
  }
}

TEST_F(AliasCheckerTest, PartialOverlap) {
  EXPECT_TRUE(followsStore("half", 0));
  EXPECT_FALSE(followsStore("half", 1));
}

TEST_F(AliasCheckerTest, DistanceInIterations) {
  for (unsigned Iterations = 0; Iterations != 6; ++Iterations)
    EXPECT_EQ(followsStore("behind", Iterations), Iterations == 3);
}

TEST_F(AliasCheckerTest, UnknownIterations) {
  ++named("behind").Iteration;
  EXPECT_TRUE(Aliases->conflicts(first(Opcode::Store), named("behind")));
}

} // namespace
