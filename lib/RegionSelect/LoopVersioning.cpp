// Gives a loop a version in which its arrays are known not to overlap.
//
//   for each hot inner loop, hottest first:
//     group the accesses whose addresses stay a constant apart
//     pairs = groups that may alias, of which one stores and the other loads
//     if the usual trip count pays for checking the pairs:
//       before the loop, compare the byte ranges of each pair
//       mark the loop's accesses with alias scopes
//       if any pair overlaps, run a plain copy of the loop
//
// LLVM's own versioning serves the vectoriser, and assumes that an unknown
// stride is 1. That would never hold for the column of a matrix.
//
// Usage: opt -load-pass-plugin=libRBC.so -passes=rbc-version-loops

#include "rbc/RegionSelect/LoopVersioning.h"
#include "Duplicator.h"
#include "rbc/Options/MachineTarget.h"
#include "rbc/RegionSelect/Regions.h"
#include "rbc/RegionSelect/Superblock.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace rbc;

static constexpr char RemarkName[] = "rbc-version-loops";
static constexpr char VersionedMark[] = "rbc.loop.versioned";

/// A loop must have this share of the whole profile's count.
static constexpr double MinShareOfProgram = 5e-4;
/// It must go round this often each time, and once more for each check.
static constexpr double MinTrips = 4;
static constexpr size_t MaxLoops = 16, MaxLoopSize = 160, MaxChecks = 16;
/// The plain copy stays hot, so that it is optimised too. A program that works
/// in place may never run the other.
static constexpr uint32_t DisjointWeight = 3, OverlapWeight = 1;
/// Steps and trip counts within this many bits keep the ranges from wrapping.
static constexpr unsigned SafeBits = 31;

namespace {

/// In iteration N, these touch bytes from Start + N * Step + Low up to that
/// with High.
struct AccessGroup {
  const SCEV *Start, *Step;
  int64_t Low, High;
  SmallVector<Instruction *, 4> Accesses;
};

class LoopVersioner {
public:
  LoopVersioner(Loop &L, Function &F, FunctionAnalysisManager &FAM)
      : L(L), SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        AA(FAM.getResult<AAManager>(F)), Loops(FAM.getResult<LoopAnalysis>(F)),
        Dominators(FAM.getResult<DominatorTreeAnalysis>(F)),
        Expander(SE, "bound", /*PreserveLCSSA=*/false) {}

  /// Finds the pairs to check; none if the loop needs no second version.
  void findPairs();
  /// Each gives a reason against versioning, or null.
  const char *whyIllegal() const;
  const char *whyUnprofitable(double Trips) const;
  void apply();

  SmallVector<std::pair<unsigned, unsigned>> Pairs;

private:
  bool canExpand(const SCEV *S) const {
    return Expander.isSafeToExpandAt(S, L.getLoopPreheader()->getTerminator());
  }
  void addAccess(Instruction &I);
  bool needsCheck(const AccessGroup &A, const AccessGroup &B) const;
  Value *emitDisjoint(IRBuilder<> &B);
  void addScopes();

  Loop &L;
  ScalarEvolution &SE;
  AAResults &AA;
  LoopInfo &Loops;
  DominatorTree &Dominators;
  SCEVExpander Expander;
  SmallVector<AccessGroup> Groups;
};

} // namespace

/// Leaves out an access whose range is not known before the loop.
void LoopVersioner::addAccess(Instruction &I) {
  TypeSize Bytes = I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
  const SCEV *Start = SE.getSCEV(getLoadStorePointerOperand(&I));
  const SCEV *Step = SE.getZero(SE.getEffectiveSCEVType(Start->getType()));
  if (auto *Moving = dyn_cast<SCEVAddRecExpr>(Start);
      Moving && Moving->getLoop() == &L && Moving->isAffine()) {
    Start = Moving->getStart();
    Step = Moving->getStepRecurrence(SE);
  }
  if (Bytes.isScalable() || getLoadStoreAddressSpace(&I) ||
      !Step->getType()->isIntegerTy(64) || !SE.isLoopInvariant(Start, &L) ||
      !canExpand(Start) || !canExpand(Step))
    return;
  for (AccessGroup &G : Groups)
    if (auto Apart = G.Step == Step
                         ? SE.computeConstantDifference(Start, G.Start)
                         : std::nullopt;
        Apart && Apart->isSignedIntN(SafeBits)) {
      G.Low = std::min(G.Low, Apart->getSExtValue());
      G.High = std::max<int64_t>(G.High, Apart->getSExtValue() + Bytes);
      return G.Accesses.push_back(&I);
    }
  Groups.push_back({Start, Step, 0, int64_t(Bytes), {&I}});
}

bool LoopVersioner::needsCheck(const AccessGroup &A,
                               const AccessGroup &B) const {
  // A row and a column of one matrix cross, so that check would always fail.
  if (A.Step != B.Step &&
      SE.getPointerBase(A.Start) == SE.getPointerBase(B.Start))
    return false;
  auto Anywhere = [](const Instruction *I) {
    return MemoryLocation::get(I).getWithNewSize(
        LocationSize::beforeOrAfterPointer());
  };
  return any_of(A.Accesses, [&](const Instruction *One) {
    return any_of(B.Accesses, [&](const Instruction *Other) {
      return One->getOpcode() != Other->getOpcode() &&
             !AA.isNoAlias(Anywhere(One), Anywhere(Other));
    });
  });
}

void LoopVersioner::findPairs() {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic())
        addAccess(I);
  for (unsigned Second = 0; Second != Groups.size(); ++Second)
    for (unsigned First = 0; First != Second; ++First)
      if (needsCheck(Groups[First], Groups[Second]))
        Pairs.emplace_back(First, Second);
}

const char *LoopVersioner::whyIllegal() const {
  const SCEV *Count = SE.getSymbolicMaxBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Count) || !canExpand(Count) ||
      SE.getTypeSizeInBits(Count->getType()) > 64)
    return "its trip count is not known when it starts";
  for (const BasicBlock *BB : L.blocks())
    if (const char *Why = whyNotCopied(*BB))
      return Why;
  return nullptr;
}

const char *LoopVersioner::whyUnprofitable(double Trips) const {
  if (any_of(L.blocks(), [](const BasicBlock *BB) { return hasCall(*BB); }))
    return "nothing can move across its calls";
  if (Pairs.size() > MaxChecks)
    return "it would need too many checks";
  if (Trips < MinTrips + Pairs.size())
    return "it goes round too seldom to pay for the checks";
  return nullptr;
}

/// Whether no pair overlaps. The comparisons are signed, since the start of an
/// access that runs only in late iterations may lie below address 0.
Value *LoopVersioner::emitDisjoint(IRBuilder<> &B) {
  Type *Word = B.getInt64Ty();
  auto Expand = [&](const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(), B.GetInsertPoint());
  };
  Value *Count =
      B.CreateZExt(Expand(SE.getSymbolicMaxBackedgeTakenCount(&L)), Word);
  Value *Limit = B.getInt64(uint64_t(1) << SafeBits);
  Value *Disjoint = B.CreateICmpULT(Count, Limit);

  SmallDenseMap<unsigned, std::pair<Value *, Value *>> Ranges;
  auto RangeOf = [&](unsigned Number) {
    if (Ranges.contains(Number))
      return Ranges[Number];
    const AccessGroup &G = Groups[Number];
    Value *Start = B.CreatePtrToInt(Expand(G.Start), Word);
    Value *Step = Expand(G.Step);
    Disjoint = B.CreateAnd(Disjoint, B.CreateICmpULT(B.CreateAdd(Step, Limit),
                                                     B.CreateShl(Limit, 1)));
    auto Edge = [&](Intrinsic::ID Extreme, int64_t Offset) {
      Value *Along = B.CreateBinaryIntrinsic(Extreme, Step, B.getInt64(0));
      return B.CreateAdd(
          Start, B.CreateAdd(B.CreateMul(Along, Count), B.getInt64(Offset)));
    };
    return Ranges[Number] = {Edge(Intrinsic::smin, G.Low),
                             Edge(Intrinsic::smax, G.High)};
  };
  for (auto [First, Second] : Pairs) {
    auto [FirstBegin, FirstEnd] = RangeOf(First);
    auto [SecondBegin, SecondEnd] = RangeOf(Second);
    Value *Below = B.CreateICmpSLE(FirstEnd, SecondBegin);
    Disjoint = B.CreateAnd(
        Disjoint, B.CreateOr(Below, B.CreateICmpSLE(SecondEnd, FirstBegin)));
  }
  // The address of an access that never runs may be poison.
  return B.CreateFreeze(Disjoint, "disjoint");
}

/// The scopes are declared before the loop, so they hold for one run of it.
void LoopVersioner::addScopes() {
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  MDBuilder Nodes(B.getContext());
  MDNode *Domain = Nodes.createAnonymousAliasScopeDomain("versioned");
  auto Mark = [&](unsigned Group, unsigned Kind, MDNode *Scope) {
    for (Instruction *I : Groups[Group].Accesses)
      I->setMetadata(Kind, MDNode::concatenate(I->getMetadata(Kind), Scope));
  };
  SmallDenseMap<unsigned, MDNode *> Scopes;
  for (auto [First, Second] : Pairs) {
    MDNode *&Scope = Scopes[First];
    if (!Scope) {
      Scope =
          MDNode::get(B.getContext(), Nodes.createAnonymousAliasScope(Domain));
      B.CreateNoAliasScopeDeclaration(Scope);
      Mark(First, LLVMContext::MD_alias_scope, Scope);
    }
    Mark(Second, LLVMContext::MD_noalias, Scope);
  }
}

void LoopVersioner::apply() {
  addStringMetadataToLoop(&L, VersionedMark, 1);
  formLCSSA(L, Dominators, &Loops, &SE);
  BasicBlock *Check = L.getLoopPreheader();
  IRBuilder<> B(Check->getTerminator());
  Value *Disjoint = emitDisjoint(B);
  Expander.clear();
  BasicBlock *Preheader = SplitBlock(Check, Check->getTerminator(), &Dominators,
                                     &Loops, nullptr, "disjoint.ph");

  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Added;
  cloneLoopWithPreheader(Preheader, Check, &L, Copies, ".overlap", &Loops,
                         &Dominators, Added);
  remapInstructionsInBlocks(Added, Copies);
  for (BasicBlock *BB : L.blocks())
    for (BasicBlock *Next : successors(BB))
      if (!L.contains(Next))
        addCopyToPhis(*BB, *Next, Copies);
  BranchInst *Choice = BranchInst::Create(
      Preheader, cast<BasicBlock>(Copies[Preheader]), Disjoint);
  ReplaceInstWithInst(Check->getTerminator(), Choice);
  Choice->setMetadata(LLVMContext::MD_prof,
                      MDBuilder(B.getContext())
                          .createBranchWeights(DisjointWeight, OverlapWeight));
  addScopes();
  Dominators.recalculate(*Check->getParent());
  SE.forgetAllLoops();
  SE.forgetBlockAndLoopDispositions();
}

namespace {
struct Candidate {
  Loop *L;
  /// Iterations for each call of the function, and each time that it starts.
  double Count, Trips;
};
} // namespace

static SmallVector<Candidate> findHotLoops(Function &F, const LoopInfo &Loops) {
  double Least = frequencyOfShare(F, MinShareOfProgram);
  BlockCounts Counts(F, 1);
  SmallVector<Candidate> Found;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    double Count = Counts.block(*L->getHeader()), Again = 0;
    size_t Size = 0;
    for (const BasicBlock *BB : L->blocks()) {
      Size += BB->size();
      for (auto [I, Next] : enumerate(successors(BB)))
        Again += Next == L->getHeader() ? Counts.edge(*BB, I) : 0;
    }
    if (L->isInnermost() && Count > Least && Size <= MaxLoopSize &&
        !getBooleanLoopAttribute(L, VersionedMark))
      Found.push_back({L, Count, Count / std::max(0.0, Count - Again)});
  }
  stable_sort(Found, [](auto &A, auto &B) { return A.Count > B.Count; });
  Found.truncate(std::min(Found.size(), MaxLoops));
  return Found;
}

/// Takes what no longer aliases out of the loops, and tidies the checks.
static void cleanUp(Function &F, FunctionAnalysisManager &FAM) {
  FAM.invalidate(F, PreservedAnalyses::none());
  FunctionPassManager Passes;
  Passes.addPass(InstCombinePass());
  Passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                 /*UseMemorySSA=*/true));
  Passes.addPass(GVNPass());
  Passes.addPass(SimplifyCFGPass());
  Passes.run(F, FAM);
}

PreservedAnalyses VersionLoopsPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  if (!F.hasFnAttribute(MachineAttribute) || F.hasOptSize())
    return PreservedAnalyses::all();
  LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  OptimizationRemarkEmitter Remarks(&F);
  bool Changed = false, Versioned = false;
  for (auto [L, Count, Trips] : findHotLoops(F, Loops)) {
    if (!L->getLoopPreheader()) {
      if (!InsertPreheaderForLoop(L, &FAM.getResult<DominatorTreeAnalysis>(F),
                                  &Loops, nullptr, /*PreserveLCSSA=*/false))
        continue;
      Changed = true;
    }
    LoopVersioner Versioner(*L, F, FAM);
    Versioner.findPairs();
    if (Versioner.Pairs.empty())
      continue;
    const char *Why = Versioner.whyIllegal();
    if (Why || (Why = Versioner.whyUnprofitable(Trips))) {
      Remarks.emit([&, L = L] {
        return OptimizationRemarkMissed(RemarkName, "NotVersioned",
                                        L->getStartLoc(), L->getHeader())
               << "did not version a loop whose pointers may alias: " << Why;
      });
      continue;
    }
    Remarks.emit([&, L = L] {
      return OptimizationRemark(RemarkName, "Versioned", L->getStartLoc(),
                                L->getHeader())
             << "versioned a loop with "
             << ore::NV("Checks", Versioner.Pairs.size()) << " alias checks";
    });
    Versioner.apply();
    Changed = Versioned = true;
  }
  if (Versioned)
    cleanUp(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
