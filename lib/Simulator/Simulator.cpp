// Each routine is translated and compiled for the host when it is first called.

#include "rbc/Simulator/Simulator.h"
#include "AccessOrderChecker.h"
#include "AddressSpace.h"
#include "LibraryMemory.h"
#include "Process.h"
#include "Translator.h"
#include "rbc/Simulator/Heap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/IndirectionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/OrcABISupport.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include <ctime>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::orc;
using namespace rbc::machine;

namespace {

class Simulation {
public:
  Simulation(ArrayRef<Routine> Routines, Image Program, const Description &MD,
             const RunOptions &Opts)
      : Routines(Routines), Loaded(std::move(Program)), MD(MD), Opts(Opts),
        Timer(Routines, Loaded, MD, Opts) {}
  Error prepare();
  Expected<RunResult> run(const Function &Main);

private:
  using HostABI = OrcX86_64_SysV;

  Expected<ExecutorAddr> compile(unsigned Index);
  ExecutorAddr resolveTrampoline(ExecutorAddr Trampoline);
  int start(const Function &Main);

  ArrayRef<Routine> Routines;
  Image Loaded;
  const Description &MD;
  const RunOptions &Opts;
  Timing Timer;
  uint64_t StackTop = space::StackTop;

  std::unique_ptr<TargetMachine> Host;
  std::unique_ptr<LLJIT> Jit;
  std::unique_ptr<TrampolinePool> Trampolines;
  DenseMap<ExecutorAddr, unsigned> RoutineOf;
  StringSet<> Imported;
  clock_t TranslationTicks = 0;
};

} // namespace

static ExecutorAddr &stubPointer(unsigned Index) {
  return space::at<ExecutorAddr>(space::StubPointers)[Index];
}

Expected<ExecutorAddr> Simulation::compile(unsigned Index) {
  const Routine &R = Routines[Index];
  std::string Name = "rbc.routine." + std::to_string(Index);
  Module Out(Name, R.Source->getContext());
  Out.setDataLayout(Host->createDataLayout());
  Out.setTargetTriple(Host->getTargetTriple());

  SymbolMap Symbols;
  for (auto &[Symbol, Address] :
       Translator(R, Out, Loaded, Timer, StackTop, MD, Opts).run(Name))
    if (Imported.insert(Symbol).second)
      Symbols[Jit->mangleAndIntern(Symbol)] = {ExecutorAddr(Address),
                                               JITSymbolFlags::Exported};
  if (Error E = Jit->getMainJITDylib().define(absoluteSymbols(Symbols)))
    return E;
  auto Object = SimpleCompiler(*Host)(Out);
  if (!Object)
    return Object.takeError();
  if (Error E = Jit->addObjectFile(std::move(*Object)))
    return E;
  return Jit->lookup(Name);
}

/// Returns the code for the routine whose stub still leads to \p Trampoline.
ExecutorAddr Simulation::resolveTrampoline(ExecutorAddr Trampoline) {
  heap::Scope Own(heap::Scope::Simulator);
  unsigned Index = RoutineOf.at(Trampoline);
  TranslationTicks -= clock();
  if (Error E = compile(Index).moveInto(stubPointer(Index)))
    process::fail("cannot translate '" + Routines[Index].Source->getName() +
                  "': " + toString(std::move(E)));
  TranslationTicks += clock();
  return stubPointer(Index);
}

Error Simulation::prepare() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  JITTargetMachineBuilder Builder{Triple(sys::getProcessTriple())};
  Builder.setCodeGenOptLevel(CodeGenOptLevel::None)
      .setRelocationModel(Reloc::PIC_)
      .setCodeModel(CodeModel::Small);
  if (Error E = Builder.createTargetMachine().moveInto(Host))
    return E;
  if (Error E =
          LLJITBuilder().setJITTargetMachineBuilder(Builder).create().moveInto(
              Jit))
    return E;
  if (Error E =
          LocalTrampolinePool<HostABI>::Create([this](ExecutorAddr Trampoline,
                                                      auto Resolved) {
            Resolved(resolveTrampoline(Trampoline));
          }).moveInto(Trampolines))
    return E;

  for (unsigned Index = 0; Index != Routines.size(); ++Index) {
    if (Error E = Trampolines->getTrampoline().moveInto(stubPointer(Index)))
      return E;
    RoutineOf[stubPointer(Index)] = Index;
  }
  static_assert(HostABI::StubSize == space::StubBytes);
  HostABI::writeIndirectStubsBlock(
      space::at(space::Stubs), ExecutorAddr(space::Stubs),
      ExecutorAddr(space::StubPointers), Routines.size());
  if (mprotect(space::at(space::Stubs), space::StubPointers - space::Stubs,
               PROT_READ | PROT_EXEC))
    return errorCodeToError(errnoAsErrorCode());
  return Error::success();
}

/// Does what the C library does before `main`.
int Simulation::start(const Function &Main) {
  // They get their own area, so that their length moves nothing else.
  uint64_t Room = space::PageSize;
  for (const std::string &Argument : Opts.Arguments)
    Room += sizeof(char *) + Argument.size() + 1;
  int Count = Opts.Arguments.size();
  StackTop -= alignTo(Room, space::MiB);
  char **Arguments = space::at<char *>(StackTop);
  char *Text = reinterpret_cast<char *>(Arguments + Count + 1);
  for (auto [Position, Argument] : enumerate(Opts.Arguments))
    Text = stpcpy(Arguments[Position] = Text, Argument.c_str()) + 1;

  using Entry = int(int, char **, char **);
  for (uint64_t Destructor : Loaded.functionsIn("llvm.global_dtors"))
    process::atExit(space::at<void()>(Destructor));
  for (uint64_t Constructor : Loaded.functionsIn("llvm.global_ctors"))
    space::at<Entry>(Constructor)(Count, Arguments, environ);
  int Status =
      space::at<Entry>(Loaded.valueOf(Main))(Count, Arguments, environ);
  return Main.getReturnType()->isVoidTy() ? 0 : Status;
}

Expected<RunResult> Simulation::run(const Function &Main) {
  library::reportTo(
      [this](ArrayRef<MemoryRange> Ranges) { Timer.libraryTouched(Ranges); });
  auto Status = process::run([&] { return start(Main); });
  if (!Status)
    return Status.takeError();
  RunResult Result{*Status, Timer.statistics()};
  Result.Counted.TranslationSeconds = double(TranslationTicks) / CLOCKS_PER_SEC;
  return Result;
}

Error rbc::machine::checkTarget(const Module &M) {
  auto IsSupported = [](const Triple &T) {
    return T.getArch() == Triple::x86_64 && T.isOSLinux() && !T.isX32();
  };
  if (!IsSupported(Triple(sys::getProcessTriple())))
    return createStringError("the simulator runs only on x86-64 Linux");
  if (!IsSupported(M.getTargetTriple()))
    return createStringError("the program is for '" +
                             M.getTargetTriple().str() +
                             "', but must be for x86-64 Linux, whose libraries "
                             "it will call");
  return Error::success();
}

Expected<RunResult> rbc::machine::simulate(const Module &M,
                                           ArrayRef<Routine> Routines,
                                           const Description &MD,
                                           RunOptions Opts) {
  const Function *Main = M.getFunction("main");
  if (!Main || Main->isDeclaration())
    return createStringError("the program defines no 'main'");
  sys::DynamicLibrary::LoadLibraryPermanently(nullptr);
  Expected<Image> Loaded = Image::load(M, Routines);
  if (!Loaded)
    return Loaded.takeError();
  AccessOrderChecker AccessOrder;
  if (Opts.Verify)
    Opts.Observers.push_back(&AccessOrder);
  // The libraries may keep pointers into it until the process ends.
  auto *Run = new Simulation(Routines, std::move(*Loaded), MD, Opts);
  BuryPointer(Run);
  if (Error E = Run->prepare())
    return E;
  return Run->run(*Main);
}
