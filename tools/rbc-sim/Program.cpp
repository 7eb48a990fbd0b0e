#include "Program.h"
#include "Driver.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/Levels.h"
#include "rbc/Options/MachineTarget.h"
#include "rbc/ScevLite/ScevLite.h"
#include "rbc/Schedule/Hyperblocks.h"
#include "rbc/Simulator/Simulator.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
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

bool machine::isNamed(const Function &F, StringRef Name) {
  std::string Symbol = F.getName().str();
  if (Symbol == Name)
    return true;
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.c_str()))
    return false;
  std::unique_ptr<char, decltype(&free)> Qualified(
      Demangler.getFunctionName(nullptr, nullptr), free);
  if (!Qualified)
    return false;
  StringRef Own = Qualified.get();
  Own.consume_front("(anonymous namespace)::");
  // A template's name stands for all of its instances.
  return Own.consume_front(Name) &&
         (Own.empty() || Own.starts_with("[abi:") ||
          (Own.starts_with("<") && Own.ends_with(">")));
}

Error machine::markMeasured(Module &M, ArrayRef<std::string> Names) {
  for (StringRef Name : Names) {
    bool IsFound = false;
    for (Function &F : M) {
      if (F.isDeclarationForLinker() || !isNamed(F, Name))
        continue;
      IsFound = true;
      F.addFnAttr(MeasuredAttribute);
      F.removeFnAttr(Attribute::AlwaysInline);
      F.addFnAttr(Attribute::NoInline);
    }
    if (!IsFound)
      return createStringError("-measure: the program defines no function '" +
                               Name + "'");
  }
  return Error::success();
}

SmallVector<StringRef> machine::attributesFor(const Description &MD) {
  SmallVector<StringRef> Attributes = {MachineAttribute};
  if (MD.Predicates == Predication::Full)
    Attributes.push_back(PredicatedAttribute);
  if (MD.Pipelines != Pipelining::None)
    Attributes.push_back(PipelinedAttribute);
  return Attributes;
}

Error machine::optimiseForMachine(Module &M, const Description &MD,
                                  StringRef Passes, const Options &Opts) {
  Expected<std::unique_ptr<TargetMachine>> Host = createTargetMachine(M);
  if (!Host)
    return Host.takeError();
  if (Error E = checkTarget(M))
    return createFileError(M.getModuleIdentifier(), std::move(E));
  for (StringRef Attribute : attributesFor(MD))
    for (Function &F : M)
      if (!F.isDeclaration())
        F.addFnAttr(Attribute);
  ScalarTarget Target(**Host, M);
  // The host's inliner makes other choices than rbc's, so a switch to its
  // pipeline could make a larger budget give slower code.
  Options Own = Opts;
  Own.PrefersHostPipeline = false;
  return Passes.empty() ? Error::success() : optimise(M, Target, Passes, Own);
}

Error machine::saveOptimised(Module &M, StringRef Path) {
  // Or else a program at level 0 would be refused, as if it came from -O0.
  for (Function &F : M)
    if (recordedLevel(F) == NoOpt)
      F.removeFnAttr(Attribute::OptimizeNone);
  return writeWhole(Path, [&](raw_ostream &OS) {
    WriteBitcodeToFile(M, OS, /*ShouldPreserveUseListOrder=*/true);
  });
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
    finishDeferredLoops(F, FAM, MD, Opts);
    if (Error E = compile(F, FAM, MD, Opts).moveInto(Routines.emplace_back()))
      return E;
    FAM.clear();
  }
  return Routines;
}
