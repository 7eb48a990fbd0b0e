#include "rbc/Schedule/Hyperblocks.h"
#include "rbc/RegionSelect/Superblock.h"
#include "rbc/Schedule/Estimate.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <cmath>

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

static void finish(Function &F, FunctionAnalysisManager &FAM,
                   SuperblockPass::Mode Form) {
  FunctionPassManager Passes;
  Passes.addPass(SuperblockPass(Form));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(InstCombinePass());
  Passes.addPass(SimplifyCFGPass());
  Passes.run(F, FAM);
}

/// Infinite if \p F cannot be compiled, which its own compile will report.
static double tryForm(Function &F, FunctionAnalysisManager &FAM,
                      SuperblockPass::Mode Form, const Description &MD,
                      CompileOptions Opts) {
  ValueToValueMapTy Copies;
  Function *Trial = CloneFunction(&F, Copies);
  LLVMContext &Context = F.getContext();
  // Remarks would describe code that is thrown away.
  struct NoRemarks : DiagnosticHandler {
    bool isAnalysisRemarkEnabled(StringRef) const override { return false; }
    bool isMissedOptRemarkEnabled(StringRef) const override { return false; }
    bool isPassedOptRemarkEnabled(StringRef) const override { return false; }
    bool isAnyRemarkEnabled() const override { return false; }
  };
  std::unique_ptr<DiagnosticHandler> Handler = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::make_unique<NoRemarks>());
  scope_exit Discard([&] {
    Context.setDiagnosticHandler(std::move(Handler));
    FAM.clear(*Trial, Trial->getName());
    Trial->eraseFromParent();
  });
  finish(*Trial, FAM, Form);
  Opts.Verify = false;
  Expected<Routine> Code = compile(*Trial, FAM, MD, Opts);
  if (Code)
    return cyclesPerCall(*Code, MD);
  consumeError(Code.takeError());
  return HUGE_VAL;
}

void machine::finishDeferredLoops(Function &F, FunctionAnalysisManager &FAM,
                                  const Description &MD,
                                  const CompileOptions &Opts) {
  if (!hasDeferredLoops(F))
    return;
  auto WithArms = SuperblockPass::DeferredWithArms;
  auto Without = SuperblockPass::Deferred;
  double Cycles = tryForm(F, FAM, WithArms, MD, Opts) * (1 + MinFeatureSaving);
  finish(F, FAM,
         Cycles < tryForm(F, FAM, Without, MD, Opts) ? WithArms : Without);
}
