#include "rbc/StaticProfile/Heat.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfileSummary.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// The heat of a function's entry if nothing is known of its calls, and the
/// most that an estimate can claim for a block.
static constexpr double EstimatedHeat = 1, MaxEstimatedHeat = 4;
/// Outside loops it claims at least the first, unless it is below the second.
static constexpr double LeastEstimatedHeat = 0.4, RareEstimatedHeat = 0.04;
/// The heat that code is granted in case other input runs it, and how a loop
/// around it or around its call multiplies that.
static constexpr double UntrainedHeat = 0.002, LoopFactor = 10, CallFactor = 3;
/// The loop passes do little for a loop with more blocks.
static constexpr unsigned MaxCountedLoopBlocks = 8;
/// A smaller program is taken to be filled up to this with code that never ran.
static constexpr unsigned MinCounters = 200, InstructionsPerCounter = 25;
/// Compile time grows steeply past these, which only machine-made code reaches.
static constexpr unsigned MaxLoopDepth = 20, MaxBlockSize = 20000;

Candidate &Candidate::operator+=(const Candidate &Other) {
  Size += Other.Size;
  Weight += Other.Weight;
  UntrainedWeight += Other.UntrainedWeight;
  CountedLoopWeight += Other.CountedLoopWeight;
  InlineCallWeight += Other.InlineCallWeight;
  MayHaveRun |= Other.MayHaveRun;
  Ceiling = std::min(Ceiling, Other.Ceiling);
  return *this;
}

/// Calls \p Visit with each function that \p BB calls directly.
static void forEachCallee(const BasicBlock &BB,
                          function_ref<void(const Function &)> Visit) {
  for (const Instruction &I : BB)
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration())
        Visit(*Callee);
}

static bool holds(const BitVector &Blocks, const BasicBlock &BB) {
  return BB.getNumber() < Blocks.size() && Blocks[BB.getNumber()];
}

double FunctionHeat::trained(const BasicBlock &BB) const {
  double Value = Counts ? Counts->block(BB) * HeatPerCount : 0;
  if (!IsEstimated)
    return Value;
  // An estimate cannot tell which case of a switch is the hot one. It is
  // believed only where it finds code to be very rare.
  bool Repeats = holds(InCycle, BB);
  if (!Repeats && Value < RareEstimatedHeat)
    return Value;
  return std::clamp(Value, Repeats ? EstimatedHeat : LeastEstimatedHeat,
                    MaxEstimatedHeat);
}

double FunctionHeat::untrained(const BasicBlock &BB) const {
  // Code that ends the program or throws does not run often on any input.
  if (isa<UnreachableInst, ResumeInst>(BB.getTerminator()) || BB.isEHPad())
    return UntrainedHeat / LoopFactor;
  return UntrainedHeat * exposure(BB);
}

double FunctionHeat::exposure(const BasicBlock &BB) const {
  return Exposure * (holds(InCycle, BB) ? LoopFactor : 1);
}

Candidate FunctionHeat::describe(const BasicBlock &BB) const {
  Candidate C;
  C.Size = CodeSize::of(BB);
  C.Weight = trained(BB) * C.Size.Instructions;
  C.UntrainedWeight = untrained(BB) * C.Size.Instructions;
  C.CountedLoopWeight = holds(InCountedLoop, BB) ? C.Weight : 0;
  if (C.Size.Calls)
    forEachCallee(BB, [&](const Function &Callee) {
      if (Callee.hasLinkOnceLinkage() ||
          Callee.hasFnAttribute(Attribute::InlineHint))
        C.InlineCallWeight += total(BB);
    });
  C.Ceiling = C.Size.Instructions > MaxBlockSize ? NoOpt
              : IsNestedTooDeep                  ? LocalOpt
                                                 : SuperblockOpt;
  C.MayHaveRun = !IsCounted || (Counts && (Counts->block(BB) >= LeastRun ||
                                           (BB.isEntryBlock() && !IsPart)));
  return C;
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

/// Whether \p V is a variable of \p L that moves by a fixed step, or one step
/// ahead of such a variable.
static bool isCounter(const Value *V, const Loop &L) {
  for (unsigned Step = 0;
       Step < 2 && isa<CastInst, BinaryOperator, GetElementPtrInst>(V); ++Step)
    V = cast<Instruction>(V)->getOperand(0);
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || Phi->getParent() != L.getHeader())
    return false;
  auto *Next =
      dyn_cast<Instruction>(Phi->getIncomingValueForBlock(L.getLoopLatch()));
  return Next &&
         is_contained<unsigned>(
             {Instruction::Add, Instruction::Sub, Instruction::GetElementPtr},
             Next->getOpcode()) &&
         Next->getOperand(0) == Phi && L.isLoopInvariant(Next->getOperand(1));
}

static bool isCountedLoop(const Loop &L) {
  BasicBlock *Exiting = L.getExitingBlock();
  if (!Exiting || !L.getLoopLatch() || L.getNumBlocks() > MaxCountedLoopBlocks)
    return false;
  auto *Branch = dyn_cast<BranchInst>(Exiting->getTerminator());
  auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || none_of(Test->operand_values(),
                       [&](Value *V) { return isCounter(V, L); }))
    return false;
  return all_of(L.blocks(), [](const BasicBlock *BB) {
    return all_of(*BB, [](const Instruction &I) {
      return !isa<CallBase>(I) || isa<IntrinsicInst>(I) ||
             !I.mayReadOrWriteMemory();
    });
  });
}

void FunctionHeat::examineLoops(Function &F) {
  InCountedLoop.resize(F.getMaxBlockNumber());
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isInnermost())
      continue;
    IsNestedTooDeep |= L->getLoopDepth() > MaxLoopDepth;
    if (isCountedLoop(*L))
      for (const BasicBlock *BB : L->blocks())
        InCountedLoop.set(BB->getNumber());
  }
}

Heat::Heat(Module &M) : Profile(M) {
  std::unique_ptr<ProfileSummary> Summary(
      ProfileSummary::getFromMD(M.getProfileSummary(/*IsCS=*/false)));
  if (Summary && Summary->getNumCounts()) {
    unsigned Counters = Summary->getNumCounts();
    // In a tiny program the hottest loop is hardly above the average, yet
    // leaving it out saves only milliseconds. A large module with few counters
    // is not tiny, but mostly from system headers.
    if (Counters < MinCounters &&
        M.getInstructionCount() < InstructionsPerCounter * MinCounters)
      Counters = MinCounters;
    AverageCount = double(Summary->getTotalCount()) / Counters;
  }

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    State &S = States[&F];
    Evidence Source = Profile.evidence(F);
    S.EntryCount = Profile.entryCount(F);
    if (AverageCount > 0 && Source != Evidence::Estimated) {

      S.NeverRan =
          Source == Evidence::Derived ? S.EntryCount == 0 : Profile.neverRan(F);
      S.HeatPerCount = 1 / AverageCount;
      S.Source = Source;
      continue;
    }
    // An estimate of calls is too weak to rank functions by.

    S.EntryCount = 1;
    S.HeatPerCount = F.hasFnAttribute(Attribute::Cold) || F.doesNotReturn()
                         ? UntrainedHeat
                         : EstimatedHeat;
  }
  allowForLoops(M);
}

void Heat::allowForLoops(const Module &M) {
  SetVector<const Function *> Repeated;
  auto Repeat = [&](const Function &F) {
    if (isDerived(F) && States[&F].EntryCount > 0)
      Repeated.insert(&F);
  };
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    BitVector InCycle = findCycles(F);
    bool LoopsUncounted = isDerived(F) && States[&F].EntryCount > 0;
    double Calls = States[&F].EntryCount;
    for (const BasicBlock &BB : F)
      if (InCycle[BB.getNumber()] || LoopsUncounted)
        forEachCallee(BB, [&](const Function &Callee) {
          if (!InCycle[BB.getNumber()] && &Callee != &F)
            return;
          States[&Callee].Exposure = CallFactor;
          if (LoopsUncounted)
            Repeat(Callee);
        });
    if (LoopsUncounted && InCycle.any())
      States[&F].EntryCount =
          std::max(Calls, std::min(Calls, 1.0) * EstimatedHeat * AverageCount /
                              LoopFactor);
  }
  // Clang counts nothing in system headers, so one call of std::sort may be the
  // whole run. What such a loop repeats is as hot as code without a profile.
  for (size_t Next = 0; Next < Repeated.size(); ++Next) {
    const Function &F = *Repeated[Next];
    for (const BasicBlock &BB : F)
      forEachCallee(BB, Repeat);
    double &Calls = States[&F].EntryCount;
    Calls = std::max(Calls, std::min(Profile.entryCount(F), 1.0) *
                                EstimatedHeat * AverageCount);
  }
}

FunctionHeat Heat::of(Function &F) {
  const State &S = States[&F];
  FunctionHeat Result;
  Result.HeatPerCount = S.HeatPerCount;
  Result.Exposure = S.Exposure;
  Result.IsEstimated = S.Source == Evidence::Estimated;
  // Read as ratios, the front end's weights give an edge that never ran one
  // run.
  Result.LeastRun =
      S.Changed && Profile.kind() == ProfileKind::FrontEnd ? 1.5 : 0.5;
  Result.IsPart = S.IsPart;
  Result.IsCounted = S.isCounted();
  Result.InCycle = findCycles(F);
  if (S.NeverRan)
    return Result;
  if (!S.Changed && S.hasRecord()) {
    Result.Counts.emplace(F, Profile);
    return Result;
  }
  Result.Counts.emplace(F, S.EntryCount);
  if (S.Changed && Result.InCycle.any())
    Result.examineLoops(F);
  return Result;
}

bool Heat::isCounted(const Function &F) const {
  return States.lookup(&F).isCounted();
}

bool Heat::hasBranchCounts(const Function &F) const {
  return isCounted(F) && F.hasProfileData() && !States.lookup(&F).NeverRan;
}

double Heat::entryHeat(const Function &F) const {
  State S = States.lookup(&F);
  return S.EntryCount * S.HeatPerCount;
}

std::string Heat::complaint() const {
  if (Profile.kind() == ProfileKind::None)
    return "";
  if (AverageCount == 0)
    return "the profile counted nothing, so it is not used";
  return Profile.fit().complaint();
}

void Heat::willChange(Function &F) {
  State &S = States[&F];
  if (std::exchange(S.Changed, true) || S.NeverRan || !S.hasRecord())
    return;
  // Branch weights undercount a loop that is left by exit() or longjmp(), and
  // they are all that a change keeps.
  double Counted = 0, PerCall = 0;
  Profile.writeInferredWeights(F);
  Frequencies Solved = Frequencies::compute(F);
  for (const BasicBlock &BB : F) {
    Counted += Profile.count(BB);
    PerCall += Solved.block(BB);
  }
  S.EntryCount = std::max(S.EntryCount, Counted / PerCall);
}

void Heat::inlined(Function &Callee, double SiteHeat) {
  State &S = States[&Callee];
  if (!S.isCounted() || S.NeverRan)
    return;
  double Calls = SiteHeat * AverageCount;
  S.EntryCount = std::max(S.EntryCount - Calls, 0.0);
  if (std::optional<Function::ProfileCount> Old = Callee.getEntryCount())
    Callee.setEntryCount(
        Calls < Old->getCount() ? Old->getCount() - uint64_t(Calls) : 0);
}

void Heat::adopt(Function &Body, const Function &Parent, double EntryCount,
                 double Exposure) {
  State S = States.lookup(&Parent);
  S.EntryCount = EntryCount;
  S.Exposure = Exposure;
  S.IsPart = true;
  S.Changed = true;
  States[&Body] = S;
  if (S.isCounted() && Parent.hasProfileData())
    Body.setEntryCount(std::min(std::ceil(EntryCount), 0x1p63));
}
