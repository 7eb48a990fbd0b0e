#include "Program.h"
#include "Driver.h"
#include "rbc/Options/CodeSize.h"
#include "rbc/ScevLite/ScevLite.h"
#include "rbc/Simulator/Simulator.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

namespace {

/// LLVM's default costs, for a machine without vector registers.
struct ScalarCosts : TargetTransformInfoImplCRTPBase<ScalarCosts> {
  ScalarCosts(const DataLayout &DL, const TargetMachine &Host)
      : TargetTransformInfoImplCRTPBase(DL), Host(Host) {}
  unsigned getNumberOfRegisters(unsigned Class) const override {
    return Class == getRegisterClassForType(/*Vector=*/true, nullptr) ? 0 : 64;
  }
  bool isTypeLegal(Type *Ty) const override {
    return Ty->isIntOrPtrTy() || Ty->isFloatTy() || Ty->isDoubleTy();
  }
  /// A function's target attributes are about the host.
  bool areInlineCompatible(const Function *Caller,
                           const Function *Callee) const override {
    return Host.getTargetTransformInfo(*Caller).areInlineCompatible(Caller,
                                                                    Callee);
  }

  const TargetMachine &Host;
};

struct ScalarTarget : TargetMachine {
  ScalarTarget(const TargetMachine &Host, const Module &M)
      : TargetMachine(Host.getTarget(), M.getDataLayoutStr(),
                      M.getTargetTriple(), "", "", Host.Options),
        Host(Host) {}
  TargetTransformInfo getTargetTransformInfo(const Function &F) const override {
    return TargetTransformInfo(
        std::make_unique<ScalarCosts>(F.getDataLayout(), Host));
  }

  const TargetMachine &Host;
};

} // namespace

Error machine::optimiseForMachine(Module &M, const Description &MD,
                                  StringRef Passes) {
  Expected<std::unique_ptr<TargetMachine>> Host = createTargetMachine(M);
  if (!Host)
    return Host.takeError();
  if (Error E = checkTarget(M))
    return createFileError(M.getModuleIdentifier(), std::move(E));
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.addFnAttr(MachineAttribute);
    if (MD.Predicates == Predication::Full)
      F.addFnAttr(PredicatedAttribute);
    if (MD.Pipelines != Pipelining::None)
      F.addFnAttr(PipelinedAttribute);
  }
  ScalarTarget Target(**Host, M);
  return Passes.empty() ? Error::success() : optimise(M, Target, Passes);
}

Expected<std::vector<Routine>>
machine::compileProgram(Module &M, const Description &MD,
                        const CompileOptions &Opts) {
  FunctionAnalysisManager FAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB;
  PB.registerFunctionAnalyses(FAM);
  FAM.registerPass([] { return ScevLiteAnalysis(); });
  // Alias analysis asks whether there are results for the module.
  PB.registerModuleAnalyses(MAM);
  FAM.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(MAM); });

  std::vector<Routine> Routines;
  for (Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    if (Error E = compile(F, FAM, MD, Opts).moveInto(Routines.emplace_back()))
      return E;
    FAM.clear();
  }
  return Routines;
}
