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
#include "rbc/RegionSelect/Superblock.h"
#include "rbc/Schedule/Allocator.h"
#include "rbc/Schedule/Checkers.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

namespace {

class BackEndRun {
public:
  BackEndRun(Function &F, FunctionAnalysisManager &FAM, const Description &MD,
             const CompileOptions &Opts)
      : F(F), FAM(FAM), MD(MD), Effort(Opts.LevelOf(F)), Verify(Opts.Verify),
        Memory(F, FAM) {}
  Error run();

  Routine R;

private:
  /// A copy for a checker to compare with, if there will be one.
  std::optional<Routine> snapshot();
  Error restructure();
  Error schedule();
  Error allocate();
  void loosen();

  Function &F;
  FunctionAnalysisManager &FAM;
  const Description &MD;
  Level Effort;
  bool Verify;
  MemoryOracle Memory;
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
      return std::tie(X->Lap, X->Id) < std::tie(Y->Lap, Y->Id);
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
  if (!Verify)
    return std::nullopt;
  numberInstructions(R);
  return R;
}

/// Predicates and pipelines, as far as the machine does either.
Error BackEndRun::restructure() {
  bool Predicates = MD.Predicates == Predication::Full && mayRun(F);
  bool Pipelines = MD.Pipelines != Pipelining::None;
  if (!Predicates && !Pipelines)
    return Error::success();
  numberInstructions(R);
  // Neither changes what is live into a block that was there before.
  Liveness Live(R);
  SchedulingContext Context{MD, Live, Memory, Effort >= TailDupOpt};
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  auto &Remarks = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  if (Predicates)
    if (Error E = convertBranches(R, Context, Loops, Remarks, Verify))
      return E;
  return Pipelines ? pipelineLoops(R, Context, Loops, Remarks, Verify)
                   : Error::success();
}

Error BackEndRun::schedule() {
  std::optional<Routine> Before = snapshot();
  Liveness Live(R);
  SchedulingContext Context{MD, Live, Memory, Effort >= TailDupOpt};
  for (auto [Number, B] : enumerate(R.Blocks))
    scheduleBlock(B, Live.into(Number), Context);
  return Before ? checkSchedule(*Before, R, Context) : Error::success();
}

Error BackEndRun::allocate() {
  std::optional<Routine> Before = snapshot();
  if (Error E = allocateRegisters(R, MD))
    return E;
  return Before ? checkAllocation(*Before, R, MD) : Error::success();
}

/// Gives the last scheduling pass more that it can overlap.
void BackEndRun::loosen() {
  double Least = std::max(frequencyOfShare(F, MinShareToCopy), ColdFrequency);
  if (Effort >= SuperblockOpt)
    expandTargets(R, Least);
  for (Block &B : R.Blocks)
    combineOperations(B, MD);
  if (Effort >= SuperblockOpt)
    addEarlyLoads(R, Least, Memory, MD);
  Liveness Live(R);
  for (Block &B : R.Blocks)
    renameLocalValues(B, Live, MD);
}

Error BackEndRun::run() {
  if (Error E = lower(F, MD).moveInto(R))
    return E;
  if (Effort >= LoopOpt)
    if (Error E = restructure())
      return E;
  joinBlocks(R);
  for (Block &B : R.Blocks)
    recordSourceOrder(B);
  if (Effort >= LoopOpt)
    if (Error E = schedule())
      return E;
  if (Error E = allocate())
    return E;
  buildFrame(R, MD);
  if (Effort >= TailDupOpt)
    loosen();
  layOut(R);
  if (Effort >= LocalOpt)
    if (Error E = schedule())
      return E;
  for (Block &B : R.Blocks)
    if (Effort == NoOpt || (foldChecks(B) && !B.Interval))
      setCycles(B, MD);
  return Error::success();
}

Expected<Routine> machine::compile(Function &F, FunctionAnalysisManager &FAM,
                                   const Description &MD,
                                   const CompileOptions &Opts) {
  BackEndRun Run(F, FAM, MD, Opts);
  if (Error E = Run.run())
    return createStringError("function '" + F.getName() +
                             "': " + toString(std::move(E)));
  return std::move(Run.R);
}

PreservedAnalyses SchedulePrinterPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  if (Expected<Routine> R = compile(F, FAM, MD, Opts))
    printListing(OS, *R);
  else
    F.getContext().emitError(toString(R.takeError()));
  return PreservedAnalyses::all();
}
