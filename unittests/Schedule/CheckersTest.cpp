// Each checker accepts its pass's output, and notices each kind of fault in it.

#include "ScheduleTest.h"

using namespace llvm;
using namespace rbc::machine;

namespace {

class CheckersTest : public ScheduleTest {
protected:
  CheckersTest()
      : ScheduleTest(R"(
    declare void @other()
    define i64 @f(ptr %p, ptr %q, i64 %x) {
    entry:
      %flag = load i64, ptr %p
      %stop = icmp eq i64 %flag, 0
      br i1 %stop, label %rare, label %usual, !prof !{!"branch_weights", i32 1, i32 99}
    usual:
      %early = load i64, ptr %q
      store i64 %x, ptr %p
      %late = load i64, ptr %q
      %sum = add i64 %early, %late
      call void @other()
      ret i64 %sum
    rare:
      ret i64 %x
    })") {}

  /// Makes the entry a superblock, with its last branch as a side exit.
  void schedule() {
    Block &Entry = Before.Blocks[0];
    Block &Tail = Before.Blocks[Entry.Next];
    append_range(Entry.Code, std::exchange(Tail.Code, {}));
    Entry.Next = std::exchange(Tail.Next, NoBlock);
    numberInstructions(Before);
    After = Before;
    withContext([&](const SchedulingContext &Scheduling) {
      for (unsigned Number = 0; Number != After.Blocks.size(); ++Number)
        scheduleBlock(After.Blocks[Number], Scheduling.Live.into(Number),
                      Scheduling);
    });
    ASSERT_EQ(scheduleFault(), "");
  }
  void allocate() {
    cantFail(allocateRegisters(After, MD));
    ASSERT_EQ(allocationFault(), "");
  }

  static void moveBefore(Instr &Later, Instr &Earlier) {
    Later.Cycle = Earlier.Cycle;
    std::rotate(&Earlier, &Later, &Later + 1);
  }

  std::string scheduleFault() {
    return faultOf([&](const SchedulingContext &Scheduling) {
      return checkSchedule(Before, After, 0, Scheduling.Live, MD, *Aliases);
    });
  }
};

TEST_F(CheckersTest, UseBeforeDefinition) {
  schedule();
  moveBefore(named("sum"), named("late"));
  EXPECT_FAULT(scheduleFault(), "sees another value");
}

TEST_F(CheckersTest, Latency) {
  schedule();
  --named("sum").Cycle;
  EXPECT_FAULT(scheduleFault(), "before its operand is ready");
}

TEST_F(CheckersTest, LoadAboveAliasingStore) {
  schedule();
  moveBefore(named("late"), first(Opcode::Store));
  EXPECT_FAULT(scheduleFault(), "may depend on");
}

TEST_F(CheckersTest, StoreAboveExit) {
  schedule();
  moveBefore(first(Opcode::Store), first(Opcode::Branch));
  EXPECT_FAULT(scheduleFault(), "changes places");
}

TEST_F(CheckersTest, SpeculatedLoadMustBeSilent) {
  schedule();
  named("early").Silent = false;
  EXPECT_FAULT(scheduleFault(), "may fault");
}

TEST_F(CheckersTest, DeferredLoadNeedsItsCheck) {
  MD.Speculates = Speculation::Sentinel;
  schedule();
  erase_if(After.Blocks[0].Code,
           [](const Instr &I) { return I.Op == Opcode::Check; });
  EXPECT_FAULT(scheduleFault(), "nothing reports");
}

TEST_F(CheckersTest, Resources) {
  schedule();
  for (Unit &U : MD.Units)
    U.Count = 1;
  EXPECT_FAULT(scheduleFault(), "no free unit");
  MD.IssueWidth = 1;
  EXPECT_FAULT(scheduleFault(), "issue width");
}

TEST_F(CheckersTest, SharedRegister) {
  allocate();
  named("sum").Uses[1] = named("sum").Uses[0];
  named("late").Defs = named("early").Defs;
  EXPECT_FAULT(allocationFault(), "does not find its operand");
}

TEST_F(CheckersTest, ValueLostInCall) {
  allocate();
  for (Block &B : After.Blocks)
    erase_if(B.Code, [](const Instr &I) { return !I.Id; });
  EXPECT_FAULT(allocationFault(), "does not find its operand");
}

TEST_F(CheckersTest, LostInstruction) {
  allocate();
  first(Opcode::Store) = Instr::move(0, Operand::reg(2));
  EXPECT_NE(allocationFault(), "");
}

} // namespace
