// A lowered function, and a copy of it to transform and damage.

#ifndef RBC_UNITTESTS_SCHEDULE_SCHEDULETEST_H
#define RBC_UNITTESTS_SCHEDULE_SCHEDULETEST_H

#include "ParseIR.h"
#include "rbc/Machine/Lower.h"
#include "rbc/Schedule/Allocator.h"
#include "rbc/Schedule/Checkers.h"
#include "llvm/Passes/PassBuilder.h"
#include <gtest/gtest.h>

#define EXPECT_FAULT(Fault, Text)                                              \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, Text, Fault)

namespace rbc::machine {

class ScheduleTest : public testing::Test {
protected:
  explicit ScheduleTest(llvm::StringRef IR) : M(parseIR(Context, IR)) {
    PB.registerFunctionAnalyses(FAM);
    FAM.registerPass([] { return ScevLiteAnalysis(); });
    PB.registerModuleAnalyses(MAM);
    FAM.registerPass(
        [&] { return llvm::ModuleAnalysisManagerFunctionProxy(MAM); });
    numberInstructions(Before);
    After = Before;
    Aliases.emplace(F, FAM);
  }

  void withContext(llvm::function_ref<void(const SchedulingContext &)> Use) {
    Liveness Live(Before);
    MemoryOracle Memory(F, FAM);
    Use({MD, Live, Memory, HighestLevel});
  }
  std::string
  faultOf(llvm::function_ref<llvm::Error(const SchedulingContext &)> Check) {
    std::string Fault;
    withContext([&](const SchedulingContext &Scheduling) {
      Fault = llvm::toString(Check(Scheduling));
    });
    return Fault;
  }
  std::string allocationFault() {
    return llvm::toString(checkAllocation(Before, After, MD));
  }

  /// The instruction that was lowered from the IR value \p Name.
  Instr &named(llvm::StringRef Name) {
    return find([&](const Instr &I) {
      return I.Origin && I.Origin->getName() == Name && !I.isCopy();
    });
  }
  Instr &find(llvm::function_ref<bool(const Instr &)> Test) {
    for (Block &B : After.Blocks)
      if (auto Found = llvm::find_if(B.Code, Test); Found != B.Code.end())
        return *Found;
    llvm_unreachable("the test's function has it");
  }
  Instr &first(Opcode Op) {
    return find([&](const Instr &I) { return I.Op == Op; });
  }

  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
  llvm::Function &F = *M->getFunction("f");
  Description MD = llvm::cantFail(Description::load("impact-8"));
  llvm::PassBuilder PB;
  llvm::FunctionAnalysisManager FAM;
  llvm::ModuleAnalysisManager MAM;
  Routine Before = llvm::cantFail(lower(F, MD)), After;
  std::optional<AliasChecker> Aliases;
};

} // namespace rbc::machine

#endif
