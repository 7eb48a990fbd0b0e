// The target builds its code generator once for each tier, all in one legacy
// pass manager, so that they share the machine module and one assembly printer:
//
//   module passes
//   for each function:
//     the function passes of its tier
//     the printer, which frees the machine code

#include "rbc/CodeGen/TieredBackEnd.h"
#include "IdlePasses.h"
#include "StackSlotSharing.h"
#include "rbc/CodeGen/BackEndController.h"
#include "rbc/CodeGen/OptNone.h"
#include "rbc/CodeGen/Selection.h"
#include "rbc/Options/Clock.h"
#include "rbc/Options/Levels.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace rbc;

namespace {

struct TierInfo {
  /// Whether the passes up to instruction selection, and those after it, are
  /// built as for the host's level or as for -O0.
  bool OptimisesIR, OptimisesMachineCode;
  /// For every block. Otherwise only for those that are marked.
  bool UsesFastISel;
  /// Optimisations to leave out, by the names that `llc -debug-pass=Arguments`
  /// prints.
  StringRef Omitted;
};

} // namespace

static constexpr TierInfo Tiers[NumTiers] = {
    {/*OptimisesIR=*/false, /*OptimisesMachineCode=*/false,
     /*UsesFastISel=*/true, ""},
    {/*OptimisesIR=*/false, /*OptimisesMachineCode=*/true,
     /*UsesFastISel=*/true,
     "block-placement branch-folder break-false-deps dead-mi-elimination "
     "detect-dead-lanes early-ifcvt early-machinelicm early-tailduplication "
     "lrshrink machine-combiner machine-cp machine-cse machine-latecleanup "
     "machine-scheduler machine-sink machinelicm opt-phis peephole-opt "
     "post-RA-sched postra-machine-sink rename-independent-subregs shrink-wrap "
     "stack-coloring tailduplication x86-avoid-sfb "
     "x86-cf-opt x86-cmov-conversion x86-domain-reassignment "
     "x86-execution-domain-fix x86-fixup-bw-insts x86-fixup-inst-tuning "
     "x86-fixup-leas x86-fixup-setcc x86-fixup-vector-constants "
     "x86-optimize-leas "
     "aarch64-a57-fp-load-balancing aarch64-ccmp aarch64-cond-br-tuning "
     "aarch64-condopt aarch64-copyelim aarch64-dead-defs "
     "aarch64-falkor-hwpf-fix-late aarch64-ldst-opt aarch64-mi-peephole-opt "
     "aarch64-redundantcondbranch aarch64-simdinstr-opt aarch64-stp-suppress "
     "postmisched"},
    {/*OptimisesIR=*/true, /*OptimisesMachineCode=*/true,
     /*UsesFastISel=*/false,
     "canon-freeze consthoist detect-dead-lanes early-ifcvt loop-reduce "
     "lrshrink machine-combiner machine-latecleanup machine-scheduler "
     "machinelicm mergeicmps post-RA-sched rename-independent-subregs "
     "x86-cf-opt x86-domain-reassignment x86-fixup-inst-tuning "
     "x86-fixup-vector-constants x86-optimize-leas "
     "aarch64-a57-fp-load-balancing aarch64-falkor-hwpf-fix "
     "aarch64-falkor-hwpf-fix-late aarch64-simdinstr-opt aarch64-stp-suppress "
     "interleaved-load-combine loop-data-prefetch postmisched"},
    {/*OptimisesIR=*/true, /*OptimisesMachineCode=*/true,
     /*UsesFastISel=*/false, ""},
};

/// These optimise the IR of the whole module, and may do so before the rest.
static constexpr StringLiteral MovablePasses[] = {
    "aarch64-promote-const", "aarch64-sve-intrinsic-opts", "global-merge"};

namespace {

/// Takes the passes that the target makes, so that they can be sorted.
struct PassCollector : legacy::PassManagerBase {
  void add(Pass *P) override { Passes.emplace_back(P); }
  std::vector<std::unique_ptr<Pass>> Passes;
};

/// A group of function passes that decides itself which functions to run on.
struct PassGroup : FPPassManager {
  bool runOnModule(Module &M) override {
    if (Drive)
      Drive(M);
    return bool(Drive);
  }
  std::function<void(Module &)> Drive;
};

/// Sends the function passes that follow it into a new PassGroup.
class GroupStart : public FunctionPass {
public:
  explicit GroupStart(PassGroup *&Group) : FunctionPass(ID), Group(Group) {}

  void assignPassManager(PMStack &Stack, PassManagerType) override {
    while (Stack.top()->getPassManagerType() > PMT_ModulePassManager)
      Stack.pop();
    Group = new PassGroup;
    Group->populateInheritedAnalysis(Stack);
    Group->assignPassManager(Stack, PMT_ModulePassManager);
    Stack.push(Group);
    Group->add(this);
  }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &) override { return false; }
  StringRef getPassName() const override { return "rbc tier"; }

private:
  static inline char ID;
  PassGroup *&Group;
};

class TieredGenerator {
public:
  explicit TieredGenerator(TargetMachine &TM);
  ~TieredGenerator() {
    TM.setOptLevel(HostLevel);
    TM.setFastISel(HostUsesFastISel);
  }

  // These return false if the target's pipeline has an unexpected shape.
  bool collectTier(Tier T, DenseSet<StringRef> Omitted);
  bool addTiers();
  bool run(Module &M, CodeGenFileType FileType, raw_pwrite_stream &OS,
           BackEndController *Controller);

private:
  void generate(Function &F);
  void setLevel(bool Optimises) {
    TM.setOptLevel(Optimises ? HostLevel : CodeGenOptLevel::None);
  }

  TargetMachine &TM;
  CodeGenOptLevel HostLevel = TM.getOptLevel();
  bool HostUsesFastISel = TM.Options.EnableFastISel;
  PassCollector Collector;
  legacy::PassManager Manager;
  // Manager owns these.
  TargetPassConfig *Config = TM.createPassConfig(Collector);
  MachineModuleInfoWrapperPass *Machine = new MachineModuleInfoWrapperPass(&TM);
  PassGroup *Groups[NumTiers] = {};
  SmallPtrSet<AnalysisID, 16> SharedPasses;
  /// Until they go to Manager.
  std::vector<std::unique_ptr<Pass>> FunctionPasses[NumTiers];
};

} // namespace

TieredGenerator::TieredGenerator(TargetMachine &TM) : TM(TM) {
  // As in clang's AddEmitPasses and LLVM's addPassesToGenerateCode.
  const TargetOptions &Options = TM.Options;
  Manager.add(new TargetLibraryInfoWrapperPass(
      TargetLibraryInfoImpl(TM.getTargetTriple(), Options.VecLib)));
  Manager.add(new RuntimeLibraryInfoWrapper(
      TM.getTargetTriple(), Options.ExceptionModel, Options.FloatABIType,
      Options.EABIVersion, Options.MCOptions.ABIName, Options.VecLib));
  Config->setDisableVerify(true);
  Manager.add(Config);
  Manager.add(Machine);
}

bool TieredGenerator::collectTier(Tier T, DenseSet<StringRef> Omitted) {
  const TierInfo &Info = Tiers[unsigned(T)];
  setLevel(Info.OptimisesIR);
  if (Config->addISelPasses() || TM.Options.EnableGlobalISel)
    return false;
  setLevel(Info.OptimisesMachineCode);
  Config->addMachinePasses();

  Omitted.insert_range(split(Info.Omitted, ' '));
  auto &Own = FunctionPasses[unsigned(T)];
  for (std::unique_ptr<Pass> &P : std::exchange(Collector.Passes, {})) {
    const PassInfo *Known =
        PassRegistry::getPassRegistry()->getPassInfo(P->getPassID());
    StringRef Name = Known ? Known->getPassArgument() : "unnamed";
    if (Omitted.contains(Name))
      continue;
    bool IsMovable = is_contained(MovablePasses, Name);
    if (IsMovable || P->getPassKind() == PT_Module ||
        P->getPassKind() == PT_CallGraphSCC) {
      // A module pass cannot run in the middle of one function's passes.
      if (!Own.empty() && !IsMovable && !P->getAsImmutablePass())
        return false;
      if (SharedPasses.insert(P->getPassID()).second)
        Manager.add(P.release());
      continue;
    }
    if (Name == "x86-isel" || Name == "aarch64-isel")
      Own.emplace_back(createSelectorSteeringPass(Info.UsesFastISel));
    Own.push_back(std::move(P));
  }
  return true;
}

bool TieredGenerator::addTiers() {
  for (auto [Own, Group] : zip_equal(FunctionPasses, Groups)) {
    if (Own.empty())
      continue;
    Manager.add(new GroupStart(Group));
    const Pass *Last = Own.back().get();
    for (std::unique_ptr<Pass> &P : Own)
      Manager.add(P.release());
    // A pass that requires a module analysis would have ended the group.
    if (Group->getContainedPass(Group->getNumContainedPasses() - 1) != Last)
      return false;
  }
  return true;
}

void TieredGenerator::generate(Function &F) {
  // A subtarget keeps the level that it was first made at.
  setLevel(true);
  TM.getSubtargetImpl(F);
  // A function that the back end makes itself, such as a thunk, may want a
  // tier that was not built.
  unsigned T = unsigned(tierOf(F));
  while (!Groups[T])
    T = (T + NumTiers - 1) % NumTiers;
  setLevel(Tiers[T].OptimisesMachineCode);
  TM.setFastISel(Tiers[T].UsesFastISel || HostUsesFastISel || hasFastBlocks(F));
  if (TM.Options.EnableFastISel)
    shareStackSlots(F);
  Groups[T]->runOnFunction(F);
}

bool TieredGenerator::run(Module &M, CodeGenFileType FileType,
                          raw_pwrite_stream &OS,
                          BackEndController *Controller) {
  Config->setInitialized();
  setLevel(true);
  PassGroup *Printer = nullptr;
  Manager.add(new GroupStart(Printer));
  if (TM.addAsmPrinter(Manager, OS, nullptr, FileType,
                       Machine->getMMI().getContext()))
    return false;
  Manager.add(createFreeMachineFunctionPass());

  // The first group drives them all, since the manager frees a module analysis
  // once it has passed the last group that uses it.
  (*find_if(Groups, identity()))->Drive = [&](Module &) {
    // The module passes have run, so no block will go.
    if (Controller)
      Controller->start(M);
    for (Function &F : M) {
      if (F.isDeclarationForLinker())
        continue;
      if (Controller)
        Controller->willGenerate(F);
      double Start = Controller ? cpuSeconds() : 0;
      generate(F);
      Printer->runOnFunction(F);
      if (Controller)
        Controller->didGenerate(F, cpuSeconds() - Start);
    }
    setLevel(true);
  };
  TimeTraceScope Trace("CodeGenPasses");
  NamedRegionTimer Timer("codegen", "Machine code generation", "rbc",
                         "rbc time report", TimePassesIsEnabled);
  Manager.run(M);
  if (Controller)
    Controller->finish(M);
  return true;
}

static constexpr StringLiteral HostBackEndMark = "rbc.host-back-end";

void rbc::askForHostBackEnd(Module &M) {
  M.getOrInsertNamedMetadata(HostBackEndMark);
}

static bool isSupported(const TargetMachine &TM) {
  const Triple &Target = TM.getTargetTriple();
  return (Target.isX86() || Target.getArch() == Triple::aarch64) &&
         Target.isOSBinFormatELF() &&
         TM.getOptLevel() != CodeGenOptLevel::None &&
         !TargetPassConfig::hasLimitedCodeGenPipeline();
}

/// Each tier would make its own copies of these.
static bool makesThunks(const Function &F) {
  return F.getFnAttribute("target-features")
      .getValueAsString()
      .contains("+harden-sls-blr");
}

bool rbc::emitTiered(Module &M, TargetMachine &TM, CodeGenFileType FileType,
                     raw_pwrite_stream &OS, BackEndController *Controller) {
  if (M.getNamedMetadata(HostBackEndMark) || !isSupported(TM) ||
      none_of(M, recordedLevel) || any_of(M, makesThunks))
    return false;
  // Split DWARF has a second output, which only the host can open.
  if (!TM.Options.MCOptions.SplitDwarfFile.empty()) {
    markLowTiersOptNone(M);
    return false;
  }

  bool IsUsed[NumTiers] = {};
  for (const Function &F : M)
    if (!F.isDeclarationForLinker())
      IsUsed[unsigned(tierOf(F))] = true;
  DenseSet<StringRef> Idle = findIdlePasses(M, TM);
  TieredGenerator Generator(TM);
  for (unsigned T : seq(NumTiers))
    if ((IsUsed[T] || (Controller && Controller->steers())) &&
        !Generator.collectTier(Tier(T), Idle))
      return false;
  return Generator.addTiers() && Generator.run(M, FileType, OS, Controller);
}
