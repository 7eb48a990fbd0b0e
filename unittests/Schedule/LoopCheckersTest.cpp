// The checkers of predication and pipelining accept what the passes make, and
// notice each kind of fault in it.

#include "ScheduleTest.h"

using namespace llvm;
using namespace rbc::machine;

namespace {

class PredicationTest : public ScheduleTest {
protected:
  PredicationTest()
      : ScheduleTest(R"(
    define i64 @f(ptr %p, ptr %q, i64 %x) {
    entry:
      %low = icmp slt i64 %x, 5
      br i1 %low, label %left, label %right
    left:
      %a = load i64, ptr %p
      store i64 %a, ptr %q
      br label %join
    right:
      %b = load i64, ptr %q
      store i64 %b, ptr %p
      br label %join
    join:
      %r = phi i64 [ 1, %left ], [ 2, %right ]
      ret i64 %r
    })") {
    MD.Predicates = Predication::Full;
    std::vector<unsigned> Reads(Before.NumRegs, 2);
    MD.Speculates = Speculation::None;
    Block Predicated;
    withContext([&](const SchedulingContext &Scheduling) {
      Predicated = *predicate(After, H, Reads, Scheduling);
    });
    After.Blocks[1] = After.Blocks[2] = {};
    After.Blocks[0] = std::move(Predicated);
    EXPECT_EQ(fault(), "");
  }
  std::string fault() {
    return faultOf([&](const SchedulingContext &Scheduling) {
      return checkPredication(Before, H, After.Blocks[0], Scheduling);
    });
  }
  /// Puts both loads before both stores, and allocates registers.
  void overlapArms() {
    std::stable_partition(After.Blocks[0].Code.begin(),
                          After.Blocks[0].Code.end(), [](const Instr &I) {
                            return I.Op == Opcode::Load ||
                                   I.Op == Opcode::Compare || I.isCopy();
                          });
    numberInstructions(After);
    Before = After;
    cantFail(allocateRegisters(After, MD));
    ASSERT_EQ(allocationFault(), "");
  }

  Hammock H{{0, 1, 2}, 3};
};

TEST_F(PredicationTest, WrongSense) {
  Instr &Store = first(Opcode::Store);
  Store.RunsIf = Store.RunsIf == Guard::IfSet ? Guard::IfClear : Guard::IfSet;
  EXPECT_FAULT(fault(), "path");
}

TEST_F(PredicationTest, LoadWithoutGuard) {
  named("a").RunsIf = Guard::None;
  named("a").Uses.pop_back();
  EXPECT_FAULT(fault(), "not its own");
}

TEST_F(PredicationTest, WrongLabel) {
  named("a").Paths = named("b").Paths;
  EXPECT_FAULT(fault(), "wrong paths");
}

TEST_F(PredicationTest, LostMerge) {
  find(std::mem_fn(&Instr::Merges)).Merges = false;
  EXPECT_FAULT(fault(), "successor sees another value");
}

TEST_F(PredicationTest, OnlyDisjointValuesShareARegister) {
  // Five are left, for two pointers, the predicate, the result and two loads.
  MD.IntegerRegisters = 7;
  overlapArms();
  EXPECT_TRUE(After.Slots.empty());
  EXPECT_EQ(named("a").Defs, named("b").Defs);
  for (Instr &I : Before.Blocks[0].Code)
    I.Paths.Mask = 1;
  EXPECT_FAULT(allocationFault(), "does not find its operand");
}

class PipeliningTest : public ScheduleTest {
protected:
  PipeliningTest()
      : ScheduleTest(R"(
    define i64 @f(ptr %p, i64 %x) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %from = getelementptr inbounds i64, ptr %p, i64 %i
      %v = load i64, ptr %from
      %product = mul i64 %v, %x
      %to = getelementptr inbounds i64, ptr %from, i64 2
      store i64 %product, ptr %to
      %next = add nsw i64 %i, 1
      %more = icmp slt i64 %next, %x
      br i1 %more, label %loop, label %exit
    exit:
      ret i64 %product
    })") {
    Instr &Branch = Trip.Code.back();
    Branch.Predicate = CmpInst::getInversePredicate(Branch.Predicate);
    std::swap(Branch.Target, Trip.Next);
    for (auto [Position, I] : enumerate(Trip.Code))
      I.Id = Position + 1;
  }
  /// \p Damage may change the dependences that the scheduler sees.
  void pipeline(function_ref<void(LoopBody &)> Damage = [](LoopBody &) {}) {
    withContext([&](const SchedulingContext &Scheduling) {
      LoopBody Body(Trip, After.NumRegs, loop(), Scheduling);
      Damage(Body);
      unsigned Interval =
          std::max(resourceBound(Body, MD), recurrenceBound(Body));
      ModuloSchedule Schedule = *scheduleModulo(Body, Interval, MD);
      Written =
          LoopExpansion(Body, Schedule, MD.Speculates).write(After, 1, 1, 1);
    });
  }
  std::string fault() {
    return faultOf([&](const SchedulingContext &Scheduling) {
      return checkPipelining(Trip, After, Written, loop(), Scheduling,
                             *Aliases);
    });
  }
  const Loop &loop() { return **FAM.getResult<LoopAnalysis>(F).begin(); }
  Block &kernel() { return After.Blocks[After.Blocks[1].Next]; }
  Block &epilogue() { return After.Blocks[kernel().Code.back().Target]; }

  Block Trip = Before.Blocks[1];
  PipelinedLoop Written = {};
};

TEST_F(PipeliningTest, IgnoredCarriedDependence) {
  pipeline([](LoopBody &Body) {
    auto IsThroughMemory = [&](const LoopBody::Edge &E) {
      return Body.Code[E.From].Op == Opcode::Store;
    };
    for (auto &Edges : concat<SmallVector<LoopBody::Edge, 4>>(
             Body.Successors, Body.Predecessors))
      erase_if(Edges, IsThroughMemory);
  });
  EXPECT_FAULT(fault(), "may depend on");
}

TEST_F(PipeliningTest, LostEpilogue) {
  pipeline();
  ASSERT_EQ(fault(), "");
  erase_if(epilogue().Code, std::mem_fn(&Instr::hasEffect));
  EXPECT_FAULT(fault(), "was lost");
}

TEST_F(PipeliningTest, WrongValueAtExit) {
  pipeline();
  epilogue().Code.pop_back();
  EXPECT_FAULT(fault(), "hands on another value");
}

TEST_F(PipeliningTest, MissingFirstValue) {
  pipeline();
  erase_if(After.Blocks[1].Code, std::mem_fn(&Instr::isCopy));
  EXPECT_FAULT(fault(), "sees another value");
}

TEST_F(PipeliningTest, Timing) {
  pipeline();
  MD.IssueWidth = 1;
  EXPECT_FAULT(fault(), "issue width");
  MD.IssueWidth = 8;
  MD.Operations[unsigned(OpClass::Load)].Latency = 9;
  EXPECT_FAULT(fault(), "before its operand is ready");
}

} // namespace
