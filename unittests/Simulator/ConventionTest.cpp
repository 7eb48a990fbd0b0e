// Under RunOptions::Verify, code that breaks the calling convention goes wrong.

#include "Schedule/ScheduleTest.h"
#include "rbc/Schedule/Compile.h"
#include "rbc/Simulator/Simulator.h"

#if defined(__x86_64__)

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

namespace {

class ConventionDeathTest : public ScheduleTest {
protected:
  ConventionDeathTest()
      : ScheduleTest(R"(
    target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
    target triple = "x86_64-pc-linux-gnu"
    @cell = global i32 42
    declare i32 @getpid()
    define i32 @f() {
      %kept = load volatile i32, ptr @cell
      call i32 @getpid()
      call i32 @getpid()
      ret i32 %kept
    })") {
    F.setName("main");
    After = cantFail(compile(F, FAM, MD, {[](auto &) { return NoOpt; }}));
  }

  /// The callee-saved register that holds the result across the calls.
  Reg keeper() { return named("kept").Defs[0]; }

  /// A process can simulate only once.
  [[noreturn]] void simulateAndExit(bool Verify) {
    RunOptions Opts;
    Opts.Verify = Verify;
    Expected<RunResult> Run = simulate(*M, After, MD, Opts);
    if (Run)
      _Exit(*Run->ExitStatus == 42 ? 0 : 1);
    errs() << toString(Run.takeError());
    _Exit(2);
  }
};

} // namespace

TEST_F(ConventionDeathTest, AcceptsTheAllocatorsCode) {
  EXPECT_EXIT(simulateAndExit(true), testing::ExitedWithCode(0), "");
}

TEST_F(ConventionDeathTest, ACallClobbersTheCallersRegisters) {
  Reg Old = keeper(), New = makeReg(IntegerFile, 9);
  for (Block &B : After.Blocks)
    for (Instr &I : B.Code) {
      replace(I.Defs, Old, New);
      replace(I.Uses, Operand::reg(Old), Operand::reg(New));
    }
  EXPECT_EXIT(simulateAndExit(false), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(simulateAndExit(true), testing::ExitedWithCode(1), "");
}

TEST_F(ConventionDeathTest, ACalleeMustRestoreItsRegisters) {
  Reg Kept = keeper();
  erase_if(After.Blocks.back().Code, [&](const Instr &I) {
    return I.Op == Opcode::Load && I.Defs[0] == Kept;
  });
  EXPECT_EXIT(simulateAndExit(true), testing::ExitedWithCode(2),
              "does not restore a callee-saved register");
}

#endif
