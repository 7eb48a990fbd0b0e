#include "rbc/StaticProfile/Heat.h"
#include "LoopKinds.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"
#include <cmath>

using namespace llvm;
using namespace rbc;
using namespace rbc::tuning;

WeightedCode &WeightedCode::operator+=(const WeightedCode &Other) {
  Size += Other.Size;
  Weight += Other.Weight;
  ExpectedWeight += Other.ExpectedWeight;
  for (auto [Own, Added] : zip_equal(WeightOfKind, Other.WeightOfKind))
    Own += Added;
  MayHaveRun |= Other.MayHaveRun;
  HasFloatingPointKernel |= Other.HasFloatingPointKernel;
  IsInHandwrittenFunction |= Other.IsInHandwrittenFunction;
  LoopDepth = std::max(LoopDepth, Other.LoopDepth);
  LargestBlock = std::max(LargestBlock, Other.LargestBlock);
  return *this;
}

static bool holds(const BitVector &Blocks, const BasicBlock &BB) {
  return BB.getNumber() < Blocks.size() && Blocks[BB.getNumber()];
}

FunctionHeat::FunctionHeat(Function &F, const EntryHeat &Entry,
                           ProfileKind Kind)
    // Read as ratios, the front end's weights give one run to an edge that
    // never ran.
    : Entry(Entry), LeastRun(Kind == ProfileKind::FrontEnd ? 1.5 : 0.5),
      InCycle(findCycles(F)) {
  if (!Entry.NeverRan)
    Counts.emplace(F, Entry.Calls);
  if (InCycle.any())
    examineLoops(F);
}

void FunctionHeat::examineLoops(Function &F) {
  InCountableLoop.resize(F.getMaxBlockNumber());
  TightLoopDepths.resize(F.getMaxBlockNumber());
  InUncountedLoop.resize(F.getMaxBlockNumber());
  IsHandwritten = F.size() <= MaxHandwrittenBlocks &&
                  F.getInstructionCount() <= MaxHandwrittenSize;
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    LoopDepth = std::max(LoopDepth, L->getLoopDepth());
    if (LoopDepth > MaxLoopDepth)
      return;
    bool IsTight = isTight(*L), IsCountable = IsTight && isCountable(*L);
    // Clang counts nothing in system headers, so one inlined std::fill may be
    // the whole run.
    bool IsUncounted =
        Entry.isCounted() && count(*L->getHeader()) >= LeastRun &&
        none_of(L->blocks(),
                [&](const BasicBlock *BB) {
                  const Instruction &Terminator = *BB->getTerminator();
                  return L->isLoopExiting(BB) &&
                         hasBranchWeightMD(Terminator) &&
                         !hasBranchWeightOrigin(Terminator);
                }) &&
        !L->hasNoExitBlocks();
    for (const BasicBlock *BB : L->blocks()) {
      TightLoopDepths[BB->getNumber()] = IsTight ? L->getLoopDepth() : 0;
      InCountableLoop[BB->getNumber()] = IsCountable;
      if (IsUncounted && Loops.getLoopFor(BB) == L)
        InUncountedLoop.set(BB->getNumber());
    }
  }
}

unsigned FunctionHeat::tightLoopDepth(const BasicBlock &BB) const {
  return BB.getNumber() < TightLoopDepths.size()
             ? TightLoopDepths[BB.getNumber()]
             : 0;
}

bool FunctionHeat::isInCycle(const BasicBlock &BB) const {
  return holds(InCycle, BB);
}

double FunctionHeat::undercount(const Function &F) const {
  double Most = 0;
  for (const BasicBlock &BB : F)
    Most = std::max(Most, count(BB));
  return InCycle.none() || Most == 0
             ? 1
             : Entry.MostRunsPerCall * Entry.Calls / Most;
}

double FunctionHeat::trained(const BasicBlock &BB) const {
  double Heat = count(BB) * Entry.HeatPerCount;
  if (Entry.Source != Evidence::Estimated)
    return holds(InUncountedLoop, BB) ? std::max(Heat, EstimatedHeat) : Heat;
  // An estimate cannot tell which case of a switch is the hot one. It is
  // believed only where it finds code to be very rare.
  if (!isInCycle(BB) && Heat < RareEstimatedHeat)
    return Heat;
  return std::clamp(Heat, exposure(BB) > 1 ? EstimatedHeat : LeastEstimatedHeat,
                    tightLoopDepth(BB) > 1 ? MaxEstimatedNestHeat
                                           : MaxEstimatedHeat);
}

static bool isFloatingPointArithmetic(const Instruction &I) {
  return I.getType()->isFPOrFPVectorTy() &&
         isa<BinaryOperator, IntrinsicInst>(I);
}

double FunctionHeat::exposure(const BasicBlock &BB) const {
  // A small loop inside another is what numeric code spends its time in.
  unsigned Depth =
      std::clamp<unsigned>(tightLoopDepth(BB), isInCycle(BB), MaxExposedDepth);
  return Entry.Exposure * std::pow(LoopFactor, Depth) *
         (tightLoopDepth(BB) ? TightLoopFactor : 1) *
         (holds(InCountableLoop, BB) && any_of(BB, isFloatingPointArithmetic)
              ? FloatingPointLoopFactor
              : 1);
}

double FunctionHeat::expected(const BasicBlock &BB) const {
  double Heat = trained(BB);
  // Code that ends the program or throws does not run often on any input.
  if (isa<UnreachableInst, ResumeInst>(BB.getTerminator()) || BB.isEHPad())
    return Heat + UntrainedHeat / LoopFactor;
  if (Entry.Source != Evidence::Estimated && Heat < 1 && count(BB) >= LeastRun)
    Heat = std::pow(Heat, LowHeatExponent);
  return Heat + UntrainedHeat * exposure(BB);
}

/// Whether \p BB has enough floating-point arithmetic to fill vectors.
static bool isFloatingPointKernel(const BasicBlock &BB) {
  return count_if(BB, isFloatingPointArithmetic) >= MinVectorisableOperations;
}

WeightedCode FunctionHeat::weigh(const BasicBlock &BB) const {
  WeightedCode Code;
  Code.Size = CodeSize::of(BB);
  Code.Weight = trained(BB) * Code.Size.Instructions;
  Code.ExpectedWeight = expected(BB) * Code.Size.Instructions;
  Code.HasFloatingPointKernel = isFloatingPointKernel(BB);
  CodeKind Kind = holds(InCountableLoop, BB) || Code.HasFloatingPointKernel
                      ? VectorisableCode
                  : tightLoopDepth(BB) ? TightLoop
                                       : OrdinaryCode;
  Code.WeightOfKind[Kind] = Code.ExpectedWeight;
  Code.MayHaveRun = !Entry.isCounted() || count(BB) >= LeastRun ||
                    (count(BB) > 0 && BB.isEntryBlock() && !Entry.IsOutlined);
  Code.IsInHandwrittenFunction = IsHandwritten;
  Code.LoopDepth = LoopDepth;
  Code.LargestBlock = Code.Size.Instructions;
  return Code;
}

WeightedCode FunctionHeat::weigh(const Function &F) const {
  WeightedCode Code;
  for (const BasicBlock &BB : F)
    Code += weigh(BB);
  return Code;
}
