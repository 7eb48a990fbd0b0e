#include "Driver.h"
#include "rbc/CodeGen/TieredBackEnd.h"
#include "rbc/Options/Files.h"
#include "rbc/Plugin/Plugin.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"
#include <csignal>

using namespace llvm;
using namespace rbc;

static constexpr uint64_t MaxModuleMebibytes = 1024;

int rbc::fail(Error E) {
  std::string Message = StringRef(toString(std::move(E))).trim().str();
  if (!Message.empty())
    WithColor::error(errs(), "rbc")
        << StringRef(Message).split('\n').first << '\n';
  return 1;
}

/// The file that this thread is working on, for errors that LLVM does not
/// return.
static thread_local std::string CurrentFile;

static void onFatalError(void *, const char *Reason, bool) {
  // The rbc pass's own errors say what they concern.
  StringRef Cause = Reason;
  if (Cause.consume_front("rbc: "))
    CurrentFile.clear();
  Error E = createStringError(Cause);
  int Status =
      fail(CurrentFile.empty() ? std::move(E)
                               : createFileError(CurrentFile, std::move(E)));
  sys::RunInterruptHandlers();
  _Exit(Status);
}

void rbc::startTool(int Argc, const char *const *Argv, StringRef Overview,
                    cl::OptionCategory &Own) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  install_fatal_error_handler(onFatalError);
  // A write past the limit on file size then fails as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  cl::HideUnrelatedOptions({&Own, &optionCategory()});
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "rbc " RBC_VERSION ", LLVM " LLVM_VERSION_STRING "\n";
  });
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
}

namespace {

/// Treats an error that a pass reports like a fatal one: the first ends the
/// tool.
struct ErrorsAreFatal : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return false;
    std::string Text;
    raw_string_ostream OS(Text);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
    reportFatalUsageError(Twine(Text));
  }
};

} // namespace

Expected<std::unique_ptr<Module>>
rbc::readModule(StringRef Path, LLVMContext &Context, StringRef Name) {
  CurrentFile = Name.empty() ? Path : Name;
  Context.setDiagnosticHandler(std::make_unique<ErrorsAreFatal>());
  auto Refuse = [&](const Twine &Cause) {
    return createFileError(CurrentFile, createStringError(Cause));
  };

  auto File = readFile(Path, MaxModuleMebibytes);
  if (!File)
    return createFileError(Path, File.takeError());
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIR(**File, Problem, Context);
  if (!M && Problem.getLineNo() > 0)
    return createFileError(Path, Problem.getLineNo(),
                           createStringError(Problem.getMessage()));
  if (!M)
    return Refuse(Problem.getMessage());
  std::string Faults;
  if (raw_string_ostream OS(Faults); verifyModule(*M, &OS))
    return Refuse("invalid IR: " + Faults);

  // At -O0 clang marks all but the always_inline functions and those it makes
  // up.
  auto IsOptimisable = [](const Function &F) {
    return !F.isDeclaration() && !F.hasFnAttribute(Attribute::NoInline) &&
           !F.hasFnAttribute(Attribute::AlwaysInline);
  };
  auto IsUsers = [](const Function &F) {
    return !F.isDeclaration() && !F.hasOptNone() && F.hasExternalLinkage();
  };
  if (any_of(*M, std::mem_fn(&Function::hasOptNone)) &&
      none_of(*M, IsOptimisable) && none_of(*M, IsUsers))
    return Refuse("its functions are all optnone, as at -O0; make it with: "
                  "clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c");
  return M;
}

Expected<std::unique_ptr<TargetMachine>> rbc::createTargetMachine(Module &M) {
  if (M.getTargetTriple().empty())
    M.setTargetTriple(Triple(sys::getDefaultTargetTriple()));
  std::string Cause;
  const Target *Found =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Cause);
  if (!Found)
    return createFileError(M.getModuleIdentifier(), createStringError(Cause));

  TargetOptions Options;
  Options.UseInitArray = true;
  Options.EmitAddrsig = true;
  Options.MCOptions.AsmVerbose = true;
  Options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::EnableDwarfDirectory;
  // Position-independent code suits every kind of link.
  std::unique_ptr<TargetMachine> TM(Found->createTargetMachine(
      M.getTargetTriple(), "", "", Options, Reloc::PIC_, M.getCodeModel(),
      CodeGenOptLevel::Default));
  if (M.getDataLayoutStr().empty())
    M.setDataLayout(TM->createDataLayout());
  return TM;
}

Error rbc::optimise(Module &M, TargetMachine &TM, StringRef Passes,
                    const Options &Opts, const SteeringConfig &Config) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Standard(M.getContext(), /*DebugLogging=*/false);
  Standard.registerCallbacks(Callbacks, &MAM);

  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  PassBuilder PB(&TM, Tuning, std::nullopt, &Callbacks);
  registerPasses(PB, Activation::ByName, Opts, Config);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  ModulePassManager MPM;
  if (Error E = PB.parsePassPipeline(MPM, Passes))
    return E;
  MPM.run(M, MAM);
  return Error::success();
}

static Error generate(Module &M, TargetMachine &TM, CodeGenFileType FileType,
                      raw_pwrite_stream &OS, BackEndController *Controller) {
  if (emitTiered(M, TM, FileType, OS, Controller))
    return Error::success();
  legacy::PassManager Host;
  if (TM.addPassesToEmitFile(Host, OS, nullptr, FileType))
    return createStringError("the target cannot write this kind of file");
  Host.run(M);
  return Error::success();
}

Error rbc::writeModule(Module &M, TargetMachine &TM, OutputKind Kind,
                       StringRef Path, BackEndController *Controller) {
  SmallString<0> Bytes;
  raw_svector_ostream OS(Bytes);
  if (Kind == OutputKind::IR)
    M.print(OS, nullptr);
  else if (Kind == OutputKind::Bitcode)
    WriteBitcodeToFile(M, OS);
  else if (Error E = generate(M, TM,
                              Kind == OutputKind::Object
                                  ? CodeGenFileType::ObjectFile
                                  : CodeGenFileType::AssemblyFile,
                              OS, Controller))
    return createFileError(Path, std::move(E));

  return writeWhole(Path, [&](raw_ostream &File) { File << Bytes; });
}
