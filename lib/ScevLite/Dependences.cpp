// Reduces two accesses to subscript tests, and their results to facts about
// loops.

#include "rbc/ScevLite/Dependences.h"
#include "SubscriptTests.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

/// A loop with more pairs that include a write is not compared.
static constexpr uint64_t MaxPairs = 1024;
/// No target maps more consecutive bytes than this.
static constexpr int64_t MaxObjectSize = int64_t(1) << 58;
/// A loop that accesses memory would take years for this many iterations.
static constexpr int64_t MaxIterations = int64_t(1) << 56;
/// A difference below this is zero modulo 2^64 only if it is zero.
static constexpr int64_t MaxDifference = int64_t(1) << 62;

static std::optional<uint64_t> leastDistance(const Dependence &Dep,
                                             uint8_t Way) {
  std::optional<uint64_t> Least;
  for (const DirectionVector &Vector : Dep.Vectors)
    if (!Vector.empty() && Vector[0].Possible & Way)
      Least = std::min(Least.value_or(UINT64_MAX),
                       AbsoluteValue(Vector[0].Distance.value_or(1)));
  return Least;
}

std::optional<uint64_t> Dependence::carriedDistance() const {
  return leastDistance(*this, Direction::Before);
}

StringRef Direction::sign() const {
  static constexpr StringLiteral Signs[] = {
      "", "<", "=", "<=", ">", "<>", ">=", "*"};
  return Signs[Possible];
}

StringRef Dependence::kind(const Instruction &Source,
                           const Instruction &Sink) const {
  if (isIndependent() || Confused)
    return Confused ? "confused" : "none";
  if (Source.mayWriteToMemory())
    return Sink.mayWriteToMemory() ? "output" : "flow";
  return Sink.mayWriteToMemory() ? "anti" : "input";
}

Dependences::Dependences(Function &F, ScevLite &SL, AAResults &AA)
    : SL(SL), AA(AA) {
  ReversePostOrderTraversal<const Function *> Order(&F);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, SL.getLoopInfo())) {
    CycleInfo Cycles;
    Cycles.compute(F);
    for (const BasicBlock &BB : F)
      for (const Cycle *C = Cycles.getCycle(&BB); C; C = C->getParentCycle())
        if (!C->isReducible())
          Irreducible.insert(&BB);
  }
  for (const BasicBlock &BB : F)
    if (Irreducible.contains(&BB) || SL.getLoopInfo().getLoopFor(&BB))
      DeclaresScopesInLoop |= any_of(BB, IsaPred<NoAliasScopeDeclInst>);
}

static bool isSimpleAccess(const Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic())
    return false;
  return !getLoadStoreType(&I)->isScalableTy();
}

/// Whether \p A and \p B stay apart, in whichever iterations they run.
bool Dependences::neverAlias(Instruction &A, Instruction &B) {
  auto LocationOf = [&](Instruction &Access) {
    MemoryLocation Location = MemoryLocation::get(&Access);
    if (DeclaresScopesInLoop)
      Location.AATags.Scope = Location.AATags.NoAlias = nullptr;
    return Location;
  };
  BatchAAResults Batch(AA);
  Batch.enableCrossIterationMode();
  if (isSimpleAccess(A) && isSimpleAccess(B))
    return Batch.isNoAlias(LocationOf(A), LocationOf(B));
  // What a call cannot see may depend on what has escaped so far, so only its
  // declared effects count.
  for (auto [Call, Access] : {std::pair(&A, &B), std::pair(&B, &A)})
    if (auto *CB = dyn_cast<CallBase>(Call); CB && isSimpleAccess(*Access))
      return CB->onlyAccessesInaccessibleMemory();
  return false;
}

/// Bounds the iterations around an access, for want of a trip count.
static void assumeFinite(Instruction &Access, const Polynomial &Address, Side S,
                         ScevLite &SL, IterationSpace &Space) {
  const Loop *L = SL.getLoopInfo().getLoopFor(Access.getParent());
  if (!L)
    return;
  Variable Counter = Space.counter(L->getLoopDepth(), S);
  Space.Facts.assume(-Polynomial::variable(Counter) + MaxIterations);
  // An access that walks memory in every iteration runs out of it sooner.
  Polynomial Stride = Address.coefficientOf(Counter);
  if (L->getLoopLatch() &&
      SL.getDomTree().dominates(Access.getParent(), L->getLoopLatch()) &&
      Address.isValid() && Address.highestVariable() == Counter &&
      Stride.isConstant() && isInt<32>(Stride.constant()))
    Space.Facts.assume(-Polynomial::variable(Counter) +
                       MaxObjectSize / std::abs(Stride.constant()));
}

/// The source's address minus the sink's, over the integers. Invalid if
/// unknown.
static Polynomial subtractAddresses(Instruction &Source, Instruction &Sink,
                                    ScevLite &SL, IterationSpace &Space) {
  auto AddressOf = [&](Instruction &I, ScevLite::Reading As) {
    return SL.symbolicAt(getLoadStorePointerOperand(&I),
                         SL.getLoopInfo().getLoopFor(I.getParent()), As);
  };
  const Expr *From = AddressOf(Source, ScevLite::Reading::Unsigned);
  const Expr *To = AddressOf(Sink, ScevLite::Reading::Unsigned);
  auto HidesChain = [](const Expr *E) {
    return E->isExtension() && E->Operands[0]->Width == E->Width &&
           E->contains([](const Expr *Part) { return Part->isRecurrence(); });
  };
  if (SL.resolve(From)->contains(HidesChain) ||
      SL.resolve(To)->contains(HidesChain)) {
    // Arithmetic without flags is still exact if the bounds keep it small.
    Polynomial A = Space.convert(AddressOf(Source, ScevLite::Reading::Wrapping),
                                 Side::Source);
    Polynomial B =
        Space.convert(AddressOf(Sink, ScevLite::Reading::Wrapping), Side::Sink);
    assumeFinite(Source, A, Side::Source, SL, Space);
    assumeFinite(Sink, B, Side::Sink, SL, Space);
    if (Space.Facts.provesNonNegative(A - B + MaxDifference) &&
        Space.Facts.provesNonNegative(B - A + MaxDifference))
      return A - B;
  }
  Polynomial A = Space.convert(From, Side::Source);
  return A - Space.convert(To, Side::Sink);
}

/// Whether \p Access has another address in each iteration of \p L because its
/// subscript, which may wrap, cannot come all the way round.
static bool neverRepeatsAddress(Instruction &Access, const Loop &L,
                                int64_t Size, ScevLite &SL) {
  const Expr *Address = SL.getAt(getLoadStorePointerOperand(&Access), &L);
  std::optional<uint64_t> MaxCount = SL.getBackedgeCount(L).ConstantMax;
  if (Address->Kind != ExprKind::Sum || !MaxCount ||
      count_if(Address->Operands,
               [&](const Expr *Part) { return Part->variesIn(L); }) != 1)
    return false;
  for (auto [Part, Times] : zip_equal(Address->Operands, Address->Coefficients))
    if (Part->variesIn(L) && Part->isExtension()) {
      const Expr *Index = Part->Operands[0];
      uint64_t Stride = AbsoluteValue(SignExtend64(Times, Address->Width));
      // With these widths, the product of index and stride does not wrap.
      return Index->isAffine() && Index->step()->isConstant() &&
             Index->Width + bit_width(Stride) < Address->Width &&
             Stride >= uint64_t(Size) &&
             isUIntN(Index->Width - countr_zero(Index->step()->Bits),
                     *MaxCount);
    }
  return false;
}

Dependence Dependences::depends(Instruction &Source, Instruction &Sink,
                                const Loop *Scope,
                                std::optional<unsigned> MaxDistance) {
  if (neverAlias(Source, Sink))
    return {};
  const LoopInfo &LI = SL.getLoopInfo();
  const Loop *Common = LI.getLoopFor(Source.getParent());
  while (Common && !Common->contains(&Sink))
    Common = Common->getParentLoop();
  unsigned FirstDepth = Scope ? Scope->getLoopDepth() : 1;
  unsigned LastDepth = Common ? Common->getLoopDepth() : 0;

  auto IsComparable = [&](Instruction &I) {
    return isSimpleAccess(I) && !isInIrreducibleCycle(I) &&
           SL.isAnalyzable(getLoadStorePointerOperand(&I)->getType()) &&
           LI.getLoopDepth(I.getParent()) <= IterationSpace::MaxDepth;
  };
  auto ObjectOf = [](Instruction &I) {
    return getUnderlyingObjectAggressive(getLoadStorePointerOperand(&I));
  };
  if (!IsComparable(Source) || !IsComparable(Sink) ||
      ObjectOf(Source) != ObjectOf(Sink))
    return {{DirectionVector(LastDepth + 1 - FirstDepth)}, /*Confused=*/true};

  auto SizeOf = [](Instruction &I) -> int64_t {
    return I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
  };
  if (&Source == &Sink && FirstDepth == LastDepth &&
      neverRepeatsAddress(Source, *Common, SizeOf(Source), SL))
    return {};

  IterationSpace Space(SL, FirstDepth);
  Space.assumeNoOverflow(Source, Side::Source);
  Space.assumeNoOverflow(Sink, Side::Sink);
  Space.assumeExecuted(*Source.getParent(), Side::Source);
  Space.assumeExecuted(*Sink.getParent(), Side::Sink);
  if (MaxDistance) {
    Polynomial Distance = Space.distanceAt(FirstDepth);
    Space.Facts.assume(Distance + *MaxDistance);
    Space.Facts.assume(-Distance + *MaxDistance);
  }
  Subscript Overlap = {subtractAddresses(Source, Sink, SL, Space),
                       1 - SizeOf(Source), SizeOf(Sink) - 1};
  Dependence Result = {findDirections(Overlap, Space, FirstDepth, LastDepth),
                       !Overlap.Difference.isValid()};
  if (&Source == &Sink)
    erase_if(Result.Vectors, [](const DirectionVector &Vector) {
      return all_of(Vector, [](const Direction &D) {
        return D.Possible == Direction::Same;
      });
    });
  return Result;
}

bool Dependences::allPairs(
    const Loop &L,
    function_ref<bool(Instruction &, Instruction &, const Dependence &)> Test) {
  LoopBlocksRPO Order(const_cast<Loop *>(&L));
  Order.perform(&SL.getLoopInfo());
  SmallVector<Instruction *, 16> Accesses;
  uint64_t Writes = 0;
  for (BasicBlock *BB : Order)
    for (Instruction &I : *BB)
      if (I.mayReadOrWriteMemory() &&
          !isa<AssumeInst, NoAliasScopeDeclInst>(I)) {
        Accesses.push_back(&I);
        Writes += I.mayWriteToMemory();
      }
  if (Writes == 0 || Writes * Accesses.size() > MaxPairs)
    return Writes == 0;
  for (auto [I, Source] : enumerate(Accesses))
    for (Instruction *Sink : drop_begin(Accesses, I))
      if ((Source->mayWriteToMemory() || Sink->mayWriteToMemory()) &&
          !Test(*Source, *Sink, depends(*Source, *Sink, &L)))
        return false;
  return true;
}

bool Dependences::carriesDependence(const Loop &L) {
  return !allPairs(L, [](Instruction &, Instruction &, const Dependence &Dep) {
    return !leastDistance(Dep, Direction::Before | Direction::After);
  });
}

bool Dependences::isParallel(const Loop &L) {
  auto HasClosedForm = [&](PHINode &Phi) {
    if (!SL.isAnalyzable(Phi.getType()))
      return false;
    // Any symbol will do for the iteration number.
    const Expr *Iteration =
        SL.getAlgebra().opaque(&Phi, Algebra::MaxWidth, nullptr);
    return SL.getAlgebra().atIteration(SL.get(&Phi), L, Iteration) != nullptr;
  };
  return all_of(L.getHeader()->phis(), HasClosedForm) && !carriesDependence(L);
}

uint64_t Dependences::getMaxVectorWidth(const Loop &L) {
  // Lockstep keeps the order of the body, so only a dependence that runs
  // against it limits the width. With inner loops there is no such order.
  uint8_t Limiting =
      Direction::After | (L.isInnermost() ? 0 : Direction::Before);
  uint64_t Width = AnyWidth;
  bool IsWide =
      allPairs(L, [&](Instruction &, Instruction &, const Dependence &Dep) {
        Width =
            std::min(Width, leastDistance(Dep, Limiting).value_or(AnyWidth));
        return Width > 1;
      });
  return IsWide ? Width : 1;
}

/// Whether swapping the first and the last direction may turn the vector round.
static bool mayReverse(ArrayRef<Direction> Vector) {
  // What the first of the directions in between that is not `=` may be.
  uint8_t Between = Direction::Same;
  for (const Direction &D : Vector.drop_front().drop_back())
    if (Between & Direction::Same)
      Between = (Between & ~Direction::Same) | D.Possible;

  auto Leading = [](uint8_t A, uint8_t B, uint8_t C) {
    return A != Direction::Same ? A : B != Direction::Same ? B : C;
  };
  constexpr uint8_t Ways[] = {Direction::Before, Direction::Same,
                              Direction::After};
  for (uint8_t First : Ways)
    for (uint8_t Middle : Ways)
      for (uint8_t Last : Ways)
        if (First & Vector.front().Possible && Middle & Between &&
            Last & Vector.back().Possible &&
            Leading(First, Middle, Last) != Leading(Last, Middle, First))
          return true;
  return false;
}

bool Dependences::canInterchange(const Loop &Outer, const Loop &Inner) {
  unsigned Levels = Inner.getLoopDepth() - Outer.getLoopDepth() + 1;
  return allPairs(Outer, [&](Instruction &Source, Instruction &Sink,
                             const Dependence &Dep) {
    if (!Inner.contains(&Source) || !Inner.contains(&Sink))
      return Dep.isIndependent();
    return none_of(Dep.Vectors, [&](const DirectionVector &Vector) {
      return mayReverse(ArrayRef(Vector).take_front(Levels));
    });
  });
}
