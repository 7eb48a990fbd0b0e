// Predication and pipelining each judge one piece of code, before registers are
// allocated. So where they change a function, it is also compiled without them,
// and the finished code with the fewest expected cycles is kept.
//
// Usage: opt -load-pass-plugin=libRBC.so -disable-output
//            -passes='rbc-superblock,print<rbc-schedule><mdes=impact-4>'

#include "rbc/Schedule/Compile.h"
#include "Combining.h"
#include "EarlyLoads.h"
#include "IfConversion.h"
#include "Layout.h"
#include "Pipeliner.h"
#include "Renaming.h"
#include "Sentinels.h"
#include "TargetExpansion.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Machine/Lower.h"
#include "rbc/Machine/Pipeline.h"
#include "rbc/Options/Levels.h"
#include "rbc/RegionSelect/Superblock.h"
#include "rbc/Schedule/Allocator.h"
#include "rbc/Schedule/Checkers.h"
#include "rbc/Schedule/Estimate.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

namespace {

struct Features {
  bool Predication = false, Pipelining = false;
};

class BackEndRun {
public:
  BackEndRun(Function &F, FunctionAnalysisManager &FAM, const Description &MD,
             const CompileOptions &Opts, MemoryOracle &Memory)
      : F(F), FAM(FAM), MD(MD), Effort(Opts.LevelOf(F)), Memory(Memory) {
    if (Opts.Verify)
      Checker = std::make_unique<AliasChecker>(F, FAM);
  }
  /// \p Remarks may be null.
  Error run(Features Allowed, OptimizationRemarkEmitter *Remarks);

  Routine R;
  /// Those that changed the code.
  Features Used;

private:
  /// A copy for a checker to compare with, if there will be one.
  std::optional<Routine> snapshot();
  Error restructure(Features Allowed, OptimizationRemarkEmitter *Remarks);
  /// Leaves the blocks below \p MinLevel as they are.
  Error schedule(Level MinLevel);
  Error allocate();
  void removeFalseDependences();

  Function &F;
  FunctionAnalysisManager &FAM;
  const Description &MD;
  /// For the code that has no region's level.
  Level Effort;
  MemoryOracle &Memory;
  /// Null unless the checkers are to run.
  std::unique_ptr<AliasChecker> Checker;
};

} // namespace

static bool mayRun(const Function &F) {
  return !F.getEntryCount() || F.getEntryCount()->getCount();
}

static void recordSourceOrder(Block &B) {
  std::vector<Instr *> InOrder;
  append_range(InOrder, make_pointer_range(B.Code));
  // A kernel has been scheduled already.
  if (B.Interval)
    stable_sort(InOrder, [](const Instr *X, const Instr *Y) {
      return std::tie(X->Iteration, X->Id) < std::tie(Y->Iteration, Y->Id);
    });
  for (auto [Position, I] : enumerate(InOrder))
    I->SourceOrder = Position + 1;
}

/// For code that is not as a scheduler left it.
static void setCycles(Block &B, const Description &MD) {
  Pipeline Interlocks(MD);
  for (Instr &I : B.Code)
    I.Cycle = Interlocks.issue(I).Cycle;
}

std::optional<Routine> BackEndRun::snapshot() {
  if (!Checker)
    return std::nullopt;
  numberInstructions(R);
  return R;
}

Error BackEndRun::restructure(Features Allowed,
                              OptimizationRemarkEmitter *Remarks) {
  Used = {};
  if (!Allowed.Predication && !Allowed.Pipelining)
    return Error::success();
  numberInstructions(R);
  // Neither changes what is live into a block that was there before.
  Liveness Live(R);
  SchedulingContext Context{MD, Live, Memory, Effort};
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  if (Allowed.Predication)
    if (Error E = convertBranches(R, Context, Loops, Remarks, bool(Checker))
                      .moveInto(Used.Predication))
      return E;
  return Allowed.Pipelining
             ? pipelineLoops(R, Context, Loops, Remarks, Checker.get())
                   .moveInto(Used.Pipelining)
             : Error::success();
}

Error BackEndRun::schedule(Level MinLevel) {
  auto IsWanted = [&](const Block &B) {
    return levelOf(B, Effort) >= MinLevel;
  };
  if (none_of(R.Blocks, IsWanted))
    return Error::success();
  std::optional<Routine> Before = snapshot();
  Liveness Live(R);
  SchedulingContext Context{MD, Live, Memory, Effort};
  for (auto [Number, B] : enumerate(R.Blocks)) {
    if (!IsWanted(B))
      continue;
    scheduleBlock(B, Live.into(Number), Context.within(B));
    if (Before)
      if (Error E = checkSchedule(*Before, R, Number, Live, MD, *Checker))
        return E;
  }
  return Error::success();
}

Error BackEndRun::allocate() {
  std::optional<Routine> Before = snapshot();
  if (Error E = allocateRegisters(R, MD))
    return E;
  return Before ? checkAllocation(*Before, R, MD) : Error::success();
}

/// Gives the last scheduling pass more that it can overlap.
void BackEndRun::removeFalseDependences() {
  auto From = [&](Level MinLevel) {
    return make_filter_range(R.Blocks, [this, MinLevel](const Block &B) {
      return levelOf(B, Effort) >= MinLevel;
    });
  };
  if (From(GlobalOpt).empty())
    return;
  double MinFrequency =
      std::max(frequencyOfShare(F, MinShareToCopy), ColdFrequency);
  if (!From(JumpOpt).empty())
    expandTargets(R, MinFrequency, Effort);
  for (Block &B : From(GlobalOpt))
    combineOperations(B, MD);
  if (!From(SuperblockOpt).empty())
    addEarlyLoads(
        R,
        [&](const Block &B) {
          return B.Frequency >= MinFrequency &&
                 levelOf(B, Effort) >= SuperblockOpt;
        },
        Memory, MD);
  Liveness Live(R);
  for (Block &B : From(GlobalOpt))
    renameLocalValues(B, Live, MD);
}

Error BackEndRun::run(Features Allowed, OptimizationRemarkEmitter *Remarks) {
  if (Error E = lower(F, MD).moveInto(R))
    return E;
  if (Error E = restructure(Allowed, Remarks))
    return E;
  joinBlocks(R);
  for (Block &B : R.Blocks)
    recordSourceOrder(B);
  if (Error E = schedule(GlobalOpt))
    return E;
  if (Error E = allocate())
    return E;
  buildFrame(R, MD);
  removeFalseDependences();
  layOut(R);
  if (Error E = schedule(LocalOpt))
    return E;
  for (Block &B : R.Blocks)
    if (levelOf(B, Effort) == NoOpt || (foldChecks(B) && !B.Interval))
      setCycles(B, MD);
  return Error::success();
}

namespace {
struct Variant {
  Features Used;
  Routine Code;
  double Cycles;

  /// The cycles by which variants compare.
  double cost() const {
    return Cycles *
           (1 + MinFeatureSaving * (Used.Predication + Used.Pipelining));
  }
};
} // namespace

/// Compiles with \p Allowed, and then without each feature that made a change.
static Error addVariants(BackEndRun &Run, Features Allowed,
                         const Description &MD, std::vector<Variant> &Found) {
  if (Error E = Run.run(Allowed, /*Remarks=*/nullptr))
    return E;
  Features Used = Run.Used;
  Found.push_back({Used, std::move(Run.R), 0});
  if (Used.Pipelining && MD.Pipelines != Pipelining::Always) {
    if (Error E = Run.run({Allowed.Predication, false}, /*Remarks=*/nullptr))
      return E;
    Found.push_back({Run.Used, std::move(Run.R), 0});
  }
  return Used.Predication
             ? addVariants(Run, {false, Allowed.Pipelining}, MD, Found)
             : Error::success();
}

static void remarkUnused(OptimizationRemarkEmitter &Remarks, const char *Pass,
                         const char *Verb, const Variant &With,
                         const Variant &Chosen) {
  Remarks.emit([&] {
    const Function &F = *Chosen.Code.Source;
    return OptimizationRemarkMissed(Pass, "FunctionNoFaster", &F)
           << "did not " << Verb << " anything in "
           << ore::NV("Function", F.getName())
           << formatv(": a call would take {0:F1} cycles, and takes {1:F1} "
                      "without; it must save {2:P0}",
                      With.Cycles, Chosen.Cycles, MinFeatureSaving)
                  .str();
  });
}

static Expected<Routine> compileBest(Function &F, FunctionAnalysisManager &FAM,
                                     const Description &MD,
                                     const CompileOptions &Opts) {
  Features Allowed;
  if (Opts.LevelOf(F) >= LoopOpt ||
      any_of(instructions(F),
             [](const Instruction &I) { return regionLevel(I) >= LoopOpt; }))
    Allowed = {MD.Predicates == Predication::Full && mayRun(F),
               MD.Pipelines != Pipelining::None};
  MemoryOracle Memory(F, FAM);
  BackEndRun Run(F, FAM, MD, Opts, Memory);
  std::vector<Variant> Variants;
  if (Error E = addVariants(Run, Allowed, MD, Variants))
    return E;
  if (Variants.size() > 1)
    for (Variant &V : Variants)
      V.Cycles = cyclesPerCall(V.Code, MD);
  Variant &Best = *min_element(
      Variants, [](auto &A, auto &B) { return A.cost() < B.cost(); });
  if (!Allowed.Predication && !Allowed.Pipelining)
    return std::move(Best.Code);

  // Only the code that is kept gets remarks, so that is made once more.
  auto &Remarks = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  if (!Remarks.enabled())
    return std::move(Best.Code);
  for (auto [Feature, Pass, Verb] :
       {std::tuple(&Features::Predication, "rbc-predicate", "predicate"),
        {&Features::Pipelining, "rbc-pipeline", "pipeline"}}) {
    auto With = find_if(Variants, [Feature = Feature](const Variant &V) {
      return V.Used.*Feature;
    });
    if (With == Variants.end() || Best.Used.*Feature)
      continue;
    Allowed.*Feature = false;
    remarkUnused(Remarks, Pass, Verb, *With, Best);
  }
  if (Error E = Run.run(Allowed, &Remarks))
    return E;
  return std::move(Best.Code);
}

Expected<Routine> machine::compile(Function &F, FunctionAnalysisManager &FAM,
                                   const Description &MD,
                                   const CompileOptions &Opts) {
  Expected<Routine> R = compileBest(F, FAM, MD, Opts);
  if (!R)
    return createStringError("function '" + F.getName() +
                             "': " + toString(R.takeError()));
  return R;
}

PreservedAnalyses SchedulePrinterPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  if (Expected<Routine> R = compile(F, FAM, MD, Opts))
    printListing(OS, *R);
  else
    F.getContext().emitError(toString(R.takeError()));
  return PreservedAnalyses::all();
}
