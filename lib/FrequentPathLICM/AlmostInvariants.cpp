// Memory is checked by asking alias analysis about each of the loop's writers.
// MemorySSA would name only the nearest one, which in such a loop is the
// header's MemoryPhi, and building it would walk the whole function.

#include "AlmostInvariants.h"
#include "Reciprocal.h"
#include "rbc/FrequentPathLICM/FrequentPathLICM.h"
#include "rbc/ScevLite/SourceNames.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace rbc;

/// Per loop. Past it, memory counts as written on the frequent path.
static constexpr unsigned MaxAliasQueries = 20000;

SmallVector<Value *, 4> rbc::inputsOf(Instruction &I,
                                      const AlmostInvariant &S) {
  switch (S.Kind) {
  case AlmostInvariant::Computed:
    return SmallVector<Value *, 4>(I.operand_values());
  case AlmostInvariant::Carried:
    return {};
  case AlmostInvariant::Copy:
    return {S.Source};
  case AlmostInvariant::Divisor:
    return {I.getOperand(1)};
  }
  llvm_unreachable("unknown role");
}

double rbc::chanceOfTrue(const SelectInst &Select) {
  uint64_t True, False;
  if (!extractBranchWeights(Select, True, False) || True + False == 0 ||
      Select.getCondition()->getType()->isVectorTy())
    return 0.5;
  return double(True) / double(True + False);
}

bool rbc::onlySetsErrno(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getMemoryEffects() ==
                     MemoryEffects::errnoMemOnly(ModRefInfo::Mod);
}

std::string rbc::describe(Instruction &I) {
  if (Value *Pointer = getLoadStorePointerOperand(&I))
    if (StringRef Name = underlyingVariable(*Pointer); !Name.empty())
      return ((isa<LoadInst>(I) ? "load of '" : "store to '") + Name + "'")
          .str();
  const auto *Call = dyn_cast<CallBase>(&I);
  if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr)
    return ("call " + Callee->getName()).str();
  return I.getOpcodeName();
}

bool rbc::declaresScopes(const Instruction &I) {
  return isa<NoAliasScopeDeclInst>(I);
}

/// Alias analysis takes any `int` for errno, and any call for one that uses it.
/// But errno is not a member of the program's structures, and a call's memory
/// effects say whether it can reach errno.
static bool staysClearOfErrno(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Call->onlyAccessesInaccessibleMemory();
  const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
  return Tag && Tag->getOperand(0) != Tag->getOperand(1);
}

/// Does \p I yield a value that depends only on its operands and on memory?
static bool isRepeatable(const Instruction &I) {
  if (I.getType()->isVoidTy() || I.getType()->isTokenTy())
    return false;
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple();
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return (Call->onlyReadsMemory() || onlySetsErrno(I)) &&
           !Call->isInlineAsm() && !Call->isConvergent() &&
           !Call->cannotDuplicate() && !Call->hasOperandBundles();
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, FreezeInst, ExtractValueInst, InsertValueInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I);
}

/// Does \p I wait for its own result of an earlier iteration, which came
/// through registers or through one address?
static bool feedsItself(const Instruction &I, const Loop &L) {
  SmallSetVector<const Instruction *, 16> Fed;
  auto Feed = [&](const Value *V) {
    const auto *Store = dyn_cast<StoreInst>(V);
    const Value *Source = Store ? Store->getPointerOperand() : V;
    if (!Source->hasUseList())
      return;
    for (const User *U : Source->users())
      if (const auto *Next = dyn_cast<Instruction>(U);
          Next && L.contains(Next) && (!Store || isa<LoadInst>(Next)))
        Fed.insert(Next);
  };
  Feed(&I);
  for (unsigned Next = 0; Next < Fed.size() && !Fed.contains(&I); ++Next)
    Feed(Fed[Next]);
  return Fed.contains(&I);
}

namespace {

class AlmostInvariantFinder {
public:
  AlmostInvariantFinder(const FrequentPath &Path, double Likely, AAResults &AA,
                        OptimizationRemarkEmitter &ORE, StringSet<> &Reported)
      : Path(Path), L(Path.loop()), Likely(Likely), AA(AA), ORE(ORE),
        Reported(Reported) {}

  AlmostInvariants run();

private:
  void collectAccesses();
  SmallVector<Value *, 2> copiedValues(Instruction &I) const;
  void addIfCarried(PHINode &Phi);
  void addIfCopy(PHINode &Phi);
  StoreInst *findReachingStore(LoadInst &Load,
                               ArrayRef<Instruction *> Writers) const;
  bool addIfReloaded(LoadInst &Load, ArrayRef<Instruction *> Writers);
  void addIfComputed(Instruction &I);
  void addWithInputs(Instruction &I, AlmostInvariant S);
  bool isAlmostInvariant(Value *V) const;
  bool mayWrite(Instruction &Writer, Instruction &Reader);
  Instruction *findErrnoConflict(CallInst &Call);
  bool mayTrap(Instruction &I) const;
  void refuse(Instruction &I, StringRef Name, StringRef Why,
              Instruction &Obstacle);

  const FrequentPath &Path;
  const Loop &L;
  double Likely;
  BatchAAResults AA;
  OptimizationRemarkEmitter &ORE;
  StringSet<> &Reported;

  SmallVector<Instruction *> FrequentAccesses, FrequentWriters, RareWriters;
  bool HasScopes = false;
  bool MayFree = false;
  unsigned Queries = 0;
  AlmostInvariants Found;
};

} // namespace

void AlmostInvariantFinder::collectAccesses() {
  for (BasicBlock *BB : L.blocks()) {
    bool Frequent = Path.contains(BB);
    for (Instruction &I : *BB) {
      if (!I.mayReadOrWriteMemory())
        continue;
      if (Frequent)
        FrequentAccesses.push_back(&I);
      if (!I.mayWriteToMemory())
        continue;
      (Frequent ? FrequentWriters : RareWriters).push_back(&I);
      HasScopes |= declaresScopes(I);
      // After an atomic operation, another thread may have freed it.
      MayFree |= I.isAtomic() || (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
    }
  }
}

/// What \p I may pass on unchanged along the path. Empty if it computes.
SmallVector<Value *, 2>
AlmostInvariantFinder::copiedValues(Instruction &I) const {
  SmallVector<Value *, 2> Values;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    for (auto [From, V] : zip(Phi->blocks(), Phi->incoming_values()))
      if (Path.contains(From, Phi->getParent()))
        Values.push_back(V);
  } else if (auto *Select = dyn_cast<SelectInst>(&I)) {
    // SimplifyCFG turns a rare assignment into this, and keeps its weights.
    double Chance = chanceOfTrue(*Select);
    if (Chance != 0.5 && std::max(Chance, 1 - Chance) >= Likely)
      Values.push_back(Select->getOperand(Chance > 0.5 ? 1 : 2));
  }
  return Values;
}

void AlmostInvariantFinder::addIfCarried(PHINode &Phi) {
  SmallSetVector<Instruction *, 4> Web;
  Web.insert(&Phi);
  for (unsigned Next = 0; Next < Web.size(); ++Next) {
    SmallVector<Value *, 2> Values = copiedValues(*Web[Next]);
    if (Values.empty())
      return;
    for (Value *V : Values) {
      auto *I = dyn_cast<Instruction>(V);
      if (!I || !Path.contains(I->getParent()) ||
          (I != &Phi && isa<PHINode>(I) && I->getParent() == Path.header()))
        return;
      Web.insert(I);
    }
  }
  for (Instruction *I : Web) {
    AlmostInvariant &S = Found[I];
    S.Kind = I == &Phi ? AlmostInvariant::Carried : AlmostInvariant::Copy;
    S.Source = &Phi;
    S.Changes = true;
  }
}

void AlmostInvariantFinder::addIfCopy(PHINode &Phi) {
  SmallVector<Value *, 2> Values = copiedValues(Phi);
  AlmostInvariant S;
  S.Kind = AlmostInvariant::Copy;
  S.Source = dyn_cast<Instruction>(Values.front());
  S.Changes = true;
  if (all_equal(Values) && S.Source && isAlmostInvariant(S.Source))
    addWithInputs(Phi, S);
}

/// The store that is the last to write what \p Load reads, on each way along
/// the path from the header. Null if the ways differ, or one has no such store.
StoreInst *AlmostInvariantFinder::findReachingStore(
    LoadInst &Load, ArrayRef<Instruction *> Writers) const {
  auto LastIn = [&](BasicBlock *BB, Instruction *End) -> Instruction * {
    // A block's writers are in order.
    for (Instruction *Writer : reverse(Writers))
      if (Writer->getParent() == BB && (!End || Writer->comesBefore(End)))
        return Writer;
    return nullptr;
  };
  Instruction *Reaching = LastIn(Load.getParent(), &Load);
  SmallVector<BasicBlock *> Work;
  SmallPtrSet<BasicBlock *, 8> Seen;
  if (!Reaching)
    Work.push_back(Load.getParent());
  while (!Work.empty()) {
    BasicBlock *BB = Work.pop_back_val();
    if (BB == Path.header())
      return nullptr;
    for (BasicBlock *From : predecessors(BB)) {
      if (!Path.contains(From, BB) || !Seen.insert(From).second)
        continue;
      Instruction *Writer = LastIn(From, nullptr);
      if (!Writer)
        Work.push_back(From);
      else if (std::exchange(Reaching, Writer))
        return nullptr;
    }
  }
  auto *Store = dyn_cast_or_null<StoreInst>(Reaching);
  return Store && Store->isSimple() &&
                 Store->getPointerOperand() == Load.getPointerOperand() &&
                 Store->getValueOperand()->getType() == Load.getType()
             ? Store
             : nullptr;
}

/// In unoptimised code a chain runs through local variables.
bool AlmostInvariantFinder::addIfReloaded(LoadInst &Load,
                                          ArrayRef<Instruction *> Writers) {
  StoreInst *Store = findReachingStore(Load, Writers);
  if (!Store)
    return false;
  AlmostInvariant S;
  S.Kind = AlmostInvariant::Copy;
  S.Source = Store->getValueOperand();
  // Another loop's change may replace an instruction outside this one.
  if (auto *Source = dyn_cast<Instruction>(S.Source);
      Source && !L.contains(Source))
    return false;
  if (!isAlmostInvariant(S.Source))
    return false;
  addWithInputs(Load, S);
  return true;
}

bool AlmostInvariantFinder::isAlmostInvariant(Value *V) const {
  if (L.isLoopInvariant(V))
    return true;
  const auto *It = Found.find(cast<Instruction>(V));
  return It != Found.end() && It->second.Kind != AlmostInvariant::Divisor;
}

bool AlmostInvariantFinder::mayWrite(Instruction &Writer, Instruction &Reader) {
  // Most pairs in unoptimised code are of two local variables.
  Value *Written = getLoadStorePointerOperand(&Writer);
  Value *Read = getLoadStorePointerOperand(&Reader);
  if (isa_and_nonnull<AllocaInst>(Written) &&
      isa_and_nonnull<AllocaInst>(Read) && !Writer.isAtomic())
    return Written == Read;
  if (++Queries > MaxAliasQueries)
    return true;
  if (onlySetsErrno(Writer) && staysClearOfErrno(Reader))
    return false;
  if (auto *Call = dyn_cast<CallInst>(&Reader))
    return Writer.isAtomic() ||
           (HasScopes && (Call->hasMetadata(LLVMContext::MD_alias_scope) ||
                          Call->hasMetadata(LLVMContext::MD_noalias))) ||
           isModSet(AA.getModRefInfo(&Writer, Call));
  MemoryLocation Location = MemoryLocation::get(&Reader);
  if (HasScopes)
    Location.AATags.Scope = Location.AATags.NoAlias = nullptr;
  return isModSet(AA.getModRefInfo(&Writer, Location));
}

/// Repeating a run of calls that set errno changes nothing, if nothing else on
/// the path touches errno and control cannot leave in the middle of the run.
Instruction *AlmostInvariantFinder::findErrnoConflict(CallInst &Call) {
  for (Instruction *I : FrequentAccesses) {
    if (++Queries > MaxAliasQueries)
      return I;
    if (!onlySetsErrno(*I)) {
      if (!staysClearOfErrno(*I) && isModOrRefSet(AA.getModRefInfo(I, &Call)))
        return I;
    } else if (I->getParent() != Call.getParent()) {
      return I;
    } else if (I->comesBefore(&Call)) {
      for (Instruction &Between :
           make_range(I->getIterator(), Call.getIterator()))
        if (!isGuaranteedToTransferExecutionToSuccessor(&Between) ||
            !copiedValues(Between).empty())
          return &Between;
    }
  }
  return nullptr;
}

/// Trusts nothing about the operands: a repair sees values that the original
/// never computed.
bool AlmostInvariantFinder::mayTrap(Instruction &I) const {
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return I.mayReadOrWriteMemory() ||
           !isSafeToSpeculativelyExecuteWithVariableReplaced(&I);
  // `dereferenceable` does not say for how long.
  const Value *Base = Load->getPointerOperand()->stripInBoundsConstantOffsets();
  return !L.isLoopInvariant(Base) ||
         (MayFree && !isa<AllocaInst, GlobalVariable>(Base)) ||
         !isSafeToSpeculativelyExecute(Load);
}

void AlmostInvariantFinder::refuse(Instruction &I, StringRef Name,
                                   StringRef Why, Instruction &Obstacle) {
  if (!ORE.allowExtraAnalysis(FrequentPathLICMPass::Name))
    return;
  std::string Subject = describe(I), InTheWay = describe(Obstacle);
  if (Obstacle.getDebugLoc())
    InTheWay += " at " + fileAndLine(Obstacle.getDebugLoc());
  // Unoptimised code loads a variable anew for each use.
  if (Reported.insert(Subject + '\n' + InTheWay).second)
    ORE.emit(OptimizationRemarkMissed(FrequentPathLICMPass::Name, Name, &I)
             << ore::NV("Inst", Subject)
             << " not hoisted: " << ore::NV("Obstacle", InTheWay)
             << " on the frequent path " << Why);
}

void AlmostInvariantFinder::addWithInputs(Instruction &I, AlmostInvariant S) {
  for (Value *V : inputsOf(I, S)) {
    auto *Input = Found.find(dyn_cast<Instruction>(V));
    if (Input == Found.end())
      continue;
    S.Changes |= Input->second.Changes;
    S.Writers.insert_range(Input->second.Writers);
  }
  Found.insert({&I, std::move(S)});
}

void AlmostInvariantFinder::addIfComputed(Instruction &I) {
  AlmostInvariant S;
  if (!all_of(I.operand_values(),
              [&](Value *V) { return isAlmostInvariant(V); })) {
    S.Kind = AlmostInvariant::Divisor;
    if (!Reciprocal::canReplace(I) || !isAlmostInvariant(I.getOperand(1)) ||
        isa<Constant>(I.getOperand(1)))
      return;
    if (!Reciprocal::shortensLatency(I) && feedsItself(I, L))
      return refuse(
          I, "Recurrence",
          "waits for its own result, which a reciprocal would deliver later",
          I);
    return addWithInputs(I, S);
  }
  if (!isRepeatable(I))
    return;
  if (onlySetsErrno(I)) {
    if (Instruction *Conflict = findErrnoConflict(cast<CallInst>(I)))
      return refuse(I, "Errno", "may observe or change errno", *Conflict);
  } else if (I.mayReadFromMemory()) {
    bool IsLocal = isa_and_nonnull<AllocaInst>(getLoadStorePointerOperand(&I));
    SmallVector<Instruction *, 2> Writers;
    for (Instruction *Writer : FrequentWriters)
      if ((IsLocal || Writers.empty()) && mayWrite(*Writer, I))
        Writers.push_back(Writer);
    if (!Writers.empty()) {
      if (!IsLocal || !addIfReloaded(cast<LoadInst>(I), Writers))
        refuse(I, "FrequentWrite", "may write what it reads", *Writers[0]);
      return;
    }
    for (Instruction *Writer : RareWriters)
      if (mayWrite(*Writer, I))
        S.Writers.insert(Writer);
  }
  S.Changes = !S.Writers.empty();
  S.MayTrap = mayTrap(I);
  addWithInputs(I, std::move(S));
}

AlmostInvariants AlmostInvariantFinder::run() {
  for (PHINode &Phi : Path.header()->phis())
    addIfCarried(Phi);
  collectAccesses();
  if (Found.empty() && RareWriters.empty())
    return {};
  for (BasicBlock *BB : Path.blocks())
    for (Instruction &I : *BB) {
      if (Found.contains(&I))
        continue;
      if (auto *Phi = dyn_cast<PHINode>(&I); !Phi)
        addIfComputed(I);
      else if (BB != Path.header())
        addIfCopy(*Phi);
    }
  return std::move(Found);
}

AlmostInvariants rbc::findAlmostInvariants(const FrequentPath &Path,
                                           double LikelyProbability,
                                           AAResults &AA,
                                           OptimizationRemarkEmitter &ORE,
                                           StringSet<> &Reported) {
  return AlmostInvariantFinder(Path, LikelyProbability, AA, ORE, Reported)
      .run();
}
