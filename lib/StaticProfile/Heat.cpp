#include "rbc/StaticProfile/Heat.h"
#include "rbc/Options/Tuning.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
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

static BitVector findCycles(const Function &F) {
  BitVector InCycle(F.getMaxBlockNumber());
  if (F.getMaxBlockNumber() > 1)
    for (auto SCC = scc_begin(&F); !SCC.isAtEnd(); ++SCC)
      if (SCC.hasCycle())
        for (const BasicBlock *BB : *SCC)
          InCycle.set(BB->getNumber());
  return InCycle;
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

static bool isTight(const Loop &L) {
  return L.isInnermost() && L.getNumBlocks() <= MaxTightLoopBlocks &&
         all_of(L.blocks(), [](const BasicBlock *BB) {
           return all_of(*BB, [](const Instruction &I) {
             return !isa<CallBase>(I) || isa<IntrinsicInst>(I) ||
                    !I.mayWriteToMemory();
           });
         });
}

/// What \p V adds a loop-invariant step to, in each iteration of \p L.
static const PHINode *inductionOf(const Value *V, const Loop &L) {
  for (unsigned Depth = 0; Depth < 3; ++Depth) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || !L.contains(I))
      return nullptr;
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      bool Steps = Phi->getParent() == L.getHeader() &&
                   all_of(Phi->incoming_values(), [&](const Value *Next) {
                     return L.isLoopInvariant(Next) ||
                            (isa<GetElementPtrInst, BinaryOperator>(Next) &&
                             cast<User>(Next)->getOperand(0) == Phi);
                   });
      return Steps ? Phi : nullptr;
    }
    if (!isa<CastInst, GetElementPtrInst, BinaryOperator>(I))
      return nullptr;
    V = I->getOperand(0);
  }
  return nullptr;
}

/// Whether the number of iterations may be known when \p L starts. A bound in
/// memory counts, since it may yet be hoisted.
static bool isCountable(const Loop &L) {
  SmallVector<BasicBlock *, 4> Exiting;
  L.getExitingBlocks(Exiting);
  unsigned OtherExits = 0;
  bool HasBound = false;
  for (const BasicBlock *BB : Exiting) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    const PHINode *Counter = nullptr;
    for (unsigned Side : {0, 1})
      if (Test && !Counter &&
          (Counter = inductionOf(Test->getOperand(Side), L)))
        // A loop with constant bounds may unroll, whatever its other exits.
        if (isa<Constant>(Test->getOperand(1 - Side)) &&
            any_of(Counter->incoming_values(), IsaPred<Constant>))
          return true;
    HasBound |= bool(Counter);
    OtherExits += !Counter;
  }
  return HasBound && !OtherExits;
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

static double averageCount(const Module &M) {
  std::unique_ptr<ProfileSummary> Summary(
      ProfileSummary::getFromMD(M.getProfileSummary(/*IsCS=*/false)));
  if (!Summary || !Summary->getNumCounts())
    return 0;
  unsigned Counters = Summary->getNumCounts();
  // In a tiny program the hottest loop is hardly above the average, yet leaving
  // it out saves only milliseconds. A large module with few counters is not
  // tiny, but mostly from system headers.
  if (Counters < MinCounters &&
      M.getInstructionCount() < InstructionsPerCounter * MinCounters)
    Counters = MinCounters;
  return double(Summary->getTotalCount()) / Counters;
}

using EntryHeats = DenseMap<const Function *, EntryHeat>;

/// Calls \p Visit with each function that \p BB calls directly.
static void forEachCallee(const BasicBlock &BB,
                          function_ref<void(const Function &)> Visit) {
  for (const Instruction &I : BB)
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration())
        Visit(*Callee);
}

/// Clang counts nothing in system headers, so one call of std::sort may be the
/// whole run. What such a loop repeats is as hot as code without a profile.
static void allowForLoops(const Module &M, double AverageCount,
                          EntryHeats &Entries) {
  SetVector<const Function *> Repeated;
  auto RanUncounted = [&](const Function &F) {
    return Entries[&F].Source == Evidence::Derived && Entries[&F].Calls > 0;
  };
  auto Repeat = [&](const Function &F) {
    if (RanUncounted(F))
      Repeated.insert(&F);
  };
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    BitVector InCycle = findCycles(F);
    for (const BasicBlock &BB : F)
      forEachCallee(BB, [&](const Function &Callee) {
        if (!InCycle[BB.getNumber()] && &Callee != &F)
          return;
        Entries[&Callee].Exposure = CallFactor;
        if (RanUncounted(F))
          Repeat(Callee);
      });
  }
  for (size_t Next = 0; Next < Repeated.size(); ++Next) {
    for (const BasicBlock &BB : *Repeated[Next])
      forEachCallee(BB, Repeat);
    double &Calls = Entries[Repeated[Next]].Calls;
    Calls =
        std::max(Calls, std::min(Calls, 1.0) * EstimatedHeat * AverageCount);
  }
}

static std::string describeMisfit(ModuleProfile &Profile, double AverageCount) {
  if (Profile.kind() == ProfileKind::None)
    return "";
  if (AverageCount == 0)
    return "the profile counted nothing, so it is not used";
  return Profile.fit().complaint();
}

/// Branch weights undercount a loop that is left by exit() or longjmp(), so the
/// calls are raised to make up for it.
static double callsByWeights(Function &F, ModuleProfile &Profile) {
  if (F.size() == 1)
    return 0;
  double Counted = 0, PerCall = 0;
  Profile.writeInferredWeights(F);
  Frequencies Solved = Frequencies::compute(F);
  for (const BasicBlock &BB : F) {
    Counted += Profile.count(BB);
    PerCall += Solved.block(BB);
  }
  return Counted / PerCall;
}

static EntryHeat estimatedEntry(const Function &F) {
  // An estimate of calls is too weak to rank functions by.
  EntryHeat Entry;
  Entry.HeatPerCount = F.hasFnAttribute(Attribute::Cold) ||
                               (F.doesNotReturn() && findCycles(F).none())
                           ? UntrainedHeat
                           : EstimatedHeat;
  return Entry;
}

ModuleHeat
ModuleHeat::measure(Module &M,
                    function_ref<void(Function &, const EntryHeat &)> Keep) {
  ModuleProfile Profile(M);
  ModuleHeat Result{Profile.kind(), averageCount(M), ""};
  Result.Warning = describeMisfit(Profile, Result.AverageCount);
  auto Defined = make_filter_range(M, std::not_fn(&Function::isDeclaration));

  EntryHeats Entries;
  for (Function &F : Defined) {
    EntryHeat &Entry = Entries[&F] = estimatedEntry(F);
    if (Result.AverageCount == 0 || Profile.evidence(F) == Evidence::Estimated)
      continue;
    Entry.Source = Profile.evidence(F);
    Entry.Calls = Profile.entryCount(F);
    Entry.HeatPerCount = 1 / Result.AverageCount;
    Entry.NeverRan = Entry.Source == Evidence::Derived ? Entry.Calls == 0
                                                       : Profile.neverRan(F);
  }
  allowForLoops(M, Result.AverageCount, Entries);
  for (Function &F : Defined) {
    EntryHeat &Entry = Entries[&F];
    if (!Entry.NeverRan && Entry.Source != Evidence::Estimated &&
        Entry.Source != Evidence::Derived) {
      Entry.Calls = std::max(Entry.Calls, callsByWeights(F, Profile));
      for (const BasicBlock &BB : F)
        Entry.MostRunsPerCall =
            std::max(Entry.MostRunsPerCall,
                     Profile.count(BB) / std::max(Entry.Calls, 1.0));
    }
    Keep(F, Entry);
  }
  return Result;
}

EntryHeat ModuleHeat::ofNewFunction(const Function &F) const {
  EntryHeat Entry = estimatedEntry(F);
  if (std::optional<Function::ProfileCount> Calls = F.getEntryCount();
      Calls && AverageCount > 0 && Kind != ProfileKind::Sampled) {
    Entry.Source = Evidence::Counted;
    Entry.Calls = std::max<double>(Calls->getCount(), 1);
    Entry.HeatPerCount = 1 / AverageCount;
  }
  return Entry;
}
