// Decides whether consecutive iterations of an outer loop can run in lockstep,
// and what is left to check at run time.

#include "Expander.h"
#include "NestShape.h"
#include "StripMinedNest.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace rbc;

/// Two cache lines of doubles, and enough sums to hide an addition's latency.
static constexpr unsigned StripLanes = 16;
static constexpr unsigned MaxInstructions = 300, MaxAccesses = 32;
static constexpr unsigned MaxRunTimeChecks = 16;
/// Two accesses of one column are recognised if they are this many rows apart.
static constexpr int MaxRowsApart = 2;

using InstructionSet = SmallPtrSetImpl<Instruction *>;

/// Adds the phis of \p BB to \p Set, and all in \p L that uses them.
static void addPhisWithUsers(BasicBlock &BB, const Loop &L,
                             InstructionSet &Set) {
  auto Work = to_vector_of<Instruction *>(make_pointer_range(BB.phis()));
  while (!Work.empty())
    if (Instruction *I = Work.pop_back_val();
        L.contains(I) && Set.insert(I).second)
      for (User *U : I->users())
        Work.push_back(cast<Instruction>(U));
}

/// Adds \p V to \p Set with the operands that \p Follow accepts.
static void addWithOperands(Value *V, InstructionSet &Set,
                            function_ref<bool(Use &)> Follow) {
  if (auto *I = dyn_cast<Instruction>(V); I && Set.insert(I).second)
    for (Use &Operand : I->operands())
      if (isa<Instruction>(Operand) && Follow(Operand))
        addWithOperands(Operand, Set, Follow);
}

static bool isLaneType(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy() || Ty->isIntegerTy(1) ||
         Ty->isIntegerTy(8) || Ty->isIntegerTy(16) || Ty->isIntegerTy(32) ||
         Ty->isIntegerTy(64);
}

/// Whether \p I has a vector form that is no slower than its lanes one by one.
static bool canWiden(const Instruction &I, bool InInnerLoop) {
  if (isa<LoadInst, StoreInst>(I))
    return isLaneType(getLoadStoreType(&I)) &&
           !getLoadStoreType(&I)->isIntegerTy(1);
  if (!isLaneType(I.getType()))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isa<MinMaxIntrinsic>(Call) ||
           is_contained({Intrinsic::fmuladd, Intrinsic::fabs, Intrinsic::sqrt,
                         Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::abs},
                        Call->getIntrinsicID());
  if (InInnerLoop && (I.isIntDivRem() || I.getOpcode() == Instruction::FRem))
    return false;
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             PHINode>(I) &&
         all_of(I.operand_values(),
                [](const Value *V) { return isLaneType(V->getType()); });
}

StripAnalysis::StripAnalysis(Loop &Outer, const LoopInfo &LI) : Outer(Outer) {
  Plan.Outer = &Outer;
  Plan.Lanes = StripLanes;
  LoopBlocksRPO Order(&Outer);
  Order.perform(&LI);
  Plan.Blocks.assign(Order.begin(), Order.end());
}

bool StripAnalysis::checkControl() {
  LoadsAndStores.clear();
  Plan.Control.clear();
  unsigned Size = 0;
  for (BasicBlock *BB : Plan.Blocks)
    for (Instruction &I : *BB) {
      if (++Size > MaxInstructions || !isPureOrSimpleAccess(I))
        return false;
      if (isa<LoadInst, StoreInst>(I))
        LoadsAndStores.push_back(&I);
    }
  auto IsInner = [&](const Instruction *I) {
    return any_of(Outer, [I](const Loop *L) { return L->contains(I); });
  };
  Instruction *Exit = Outer.getExitingBlock()->getTerminator();
  if (LoadsAndStores.size() > MaxAccesses || IsInner(Exit) ||
      any_of(Outer, [](const Loop *L) {
        return hasPragma(*L) || !hasOneEntryAndExit(*L);
      }))
    return false;

  addPhisWithUsers(*Outer.getHeader(), Outer, Plan.Varying);
  auto IsInduction = [&](const User *U) {
    const auto *Phi = dyn_cast<PHINode>(U);
    return Phi && Phi->getParent() == Outer.getHeader();
  };
  auto IsInNest = [&](Use &U) {
    return !Outer.isLoopInvariant(U) && !IsInduction(U.getUser());
  };
  for (BasicBlock *BB : Plan.Blocks)
    if (Instruction *Branch = BB->getTerminator(); Branch != Exit) {
      if (Plan.Varying.contains(Branch))
        return false;
      addWithOperands(Branch, Plan.Control, IsInNest);
    }

  auto IsVaryingData = [&](Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    return Plan.Varying.contains(cast<Instruction>(U)) &&
           U != getLoadStorePointerOperand(User) && !IsInduction(User);
  };
  for (Instruction *I : LoadsAndStores) {
    if (Value *Pointer = getLoadStorePointerOperand(I);
        !Outer.isLoopInvariant(Pointer))
      addWithOperands(Pointer, Plan.Control, IsInNest);
    if (auto *Store = dyn_cast<StoreInst>(I)) {
      // All lanes would write the same place.
      if (!Plan.Varying.contains(
              dyn_cast<Instruction>(Store->getPointerOperand())))
        return false;
      addWithOperands(Store, Plan.Widened, IsVaryingData);
    }
  }
  return !Plan.Widened.empty() && all_of(Plan.Widened, [&](Instruction *I) {
    return canWiden(*I, IsInner(I));
  }) && none_of(LoadsAndStores, [&](Instruction *I) {
    return Plan.Control.contains(I) && Plan.Varying.contains(I);
  });
}

/// What \p E gains from one lane to the next; null unless that is always the
/// same.
const Expr *StripAnalysis::laneStride(const Expr *E, Algebra &Exprs) const {
  const Expr *Stride = Exprs.constant(E->Width, 0);
  if (E->Kind == ExprKind::Opaque)
    return Plan.Varying.contains(dyn_cast<Instruction>(E->Val)) ? nullptr
                                                                : Stride;
  if (!E->variesIn(Outer))
    return Stride;
  if (E->isRecurrence() && E->Scope == &Outer)
    return E->isAffine() ? E->step() : nullptr;
  for (auto [Index, Operand] : enumerate(E->Operands)) {
    const Expr *Part = laneStride(Operand, Exprs);
    if (Part && E->Kind == ExprKind::Sum)
      Stride = Exprs.addScaled(Stride, Part, E->Coefficients[Index]);
    else if (Part && E->isChain(Operation::Add) && Index == 0)
      Stride = Part;
    else if (!Part || !Part->isZero())
      return nullptr;
  }
  return Stride;
}

bool StripAnalysis::checkStrides(ScevLite &SL) {
  SmallPtrSet<Instruction *, 32> Moving;
  for (const Loop *Inner : Outer)
    for (BasicBlock *BB : Inner->blocks())
      addPhisWithUsers(*BB, Outer, Moving);

  Plan.Accesses.clear();
  bool WalksColumn = false;
  for (Instruction *I : LoadsAndStores) {
    Value *Pointer = getLoadStorePointerOperand(I);
    TypeSize Size = I->getDataLayout().getTypeStoreSize(getLoadStoreType(I));
    if (!SL.isAnalyzable(Pointer->getType()) || Size.isScalable())
      return false;
    const Loop &L = *SL.getLoopInfo().getLoopFor(I->getParent());
    const Expr *Address = SL.getAt(Pointer, &L);
    const Expr *Stride = laneStride(Address, SL.getAlgebra());
    if (!Stride || Stride->Width != Algebra::MaxWidth ||
        !Expander::canExpandBefore(Stride, Outer))
      return false;

    Access *A = find_if(Plan.Accesses, [&](const Access &Known) {
      return Known.Address == Address && Known.Size == int64_t(Size);
    });
    if (A == Plan.Accesses.end())
      A = &Plan.Accesses.emplace_back(
          Access{{}, Address, Stride, int64_t(Size)});
    Plan.AccessOf[I] = A - Plan.Accesses.begin();
    A->Instructions.push_back(I);
    A->Writes |= isa<StoreInst>(I);
    bool Moves = Moving.contains(dyn_cast<Instruction>(Pointer));
    A->Moves |= Moves;
    if (&L == &Outer || !Plan.Widened.contains(I))
      continue;
    if (!A->isContiguous())
      return false;
    WalksColumn |=
        Moves && strideOf(Address, L) == CacheLineSize && !isShort(L, SL);
  }
  return WalksColumn && !isShort(Outer, SL, Plan.Lanes);
}

bool StripAnalysis::isNeverOverwritten(Instruction &Load,
                                       Dependences &Deps) const {
  return all_of(LoadsAndStores, [&](Instruction *I) {
    return isa<LoadInst>(I) || Deps.depends(*I, Load, &Outer).isIndependent();
  });
}

bool StripAnalysis::hoistBound(Dependences &Deps, DominatorTree &DT,
                               LoopInfo &LI) {
  // The test runs whenever the loop is entered, if the inner loops end.
  BasicBlock *Test = Outer.getExitingBlock();
  if (Test != Outer.getHeader() &&
      (Test != Outer.getLoopLatch() || !all_of(Outer, isMustProgress)))
    return false;
  SmallSetVector<Instruction *, 8> Invariant;
  for (Instruction &I : *Test)
    if (!isa<PHINode, StoreInst, BranchInst>(I) &&
        all_of(I.operand_values(),
               [&](Value *V) {
                 return Outer.isLoopInvariant(V) ||
                        Invariant.contains(cast<Instruction>(V));
               }) &&
        (!isa<LoadInst>(I) || isNeverOverwritten(I, Deps)))
      Invariant.insert(&I);
  if (none_of(Invariant, IsaPred<LoadInst>))
    return false;
  if (!Outer.getLoopPreheader())
    InsertPreheaderForLoop(&Outer, &DT, &LI, /*MSSAU=*/nullptr,
                           /*PreserveLCSSA=*/false);
  for (Instruction *I : Invariant) {
    I->moveBefore(Outer.getLoopPreheader()->getTerminator()->getIterator());
    I->updateLocationAfterHoist();
  }
  return true;
}

/// The bytes in a row, if \p A and \p B always are whole rows apart. Then two
/// lanes cannot meet unless a row is shorter than a strip.
const Expr *StripAnalysis::commonRowSize(const Access &A, const Access &B,
                                         ScevLite &SL) const {
  if (!A.isContiguous() || !B.isContiguous() || A.Size != B.Size)
    return nullptr;
  const Expr *Row = nullptr;
  SmallVector<const Expr *, 2> Starts;
  for (const Access *Each : {&A, &B}) {
    const Expr *Address = Each->Address;
    if (Address->Scope != &Outer && Address->variesIn(Outer)) {
      // An address that is used in every iteration cannot wrap around.
      BasicBlock *Latch = Address->Scope->getLoopLatch();
      if (!Address->isAffine() || (Row && Row != Address->step()) ||
          none_of(Each->Instructions, [&](Instruction *I) {
            return SL.getDomTree().dominates(I->getParent(), Latch);
          }))
        return nullptr;
      Row = Address->step();
      Address = Address->start();
    }
    Starts.push_back(Address);
  }
  if (!Row || !Expander::canExpandBefore(Row, Outer))
    return nullptr;
  for (int Rows : seq_inclusive(-MaxRowsApart, MaxRowsApart))
    if (SL.getAlgebra().addScaled(Starts[0], Row, Rows) == Starts[1])
      return Row;
  return nullptr;
}

StringRef StripAnalysis::checkPair(unsigned Write, unsigned Other, ScevLite &SL,
                                   Dependences &Deps) {
  const Access &A = Plan.Accesses[Write], &B = Plan.Accesses[Other];
  bool MayBeCarried = false;
  for (Instruction *Source : A.Instructions)
    for (Instruction *Sink : B.Instructions) {
      if (isa<LoadInst>(Source) && isa<LoadInst>(Sink))
        continue;
      for (const DirectionVector &Vector :
           Deps.depends(*Source, *Sink, &Outer, Plan.Lanes - 1).Vectors) {
        if (Vector[0].Distance.value_or(0) != 0)
          return "an iteration depends on an earlier one";
        MayBeCarried |= Vector[0].Possible != Direction::Same;
      }
    }
  if (!MayBeCarried)
    return {};

  const Expr *Distance = commonRowSize(A, B, SL);
  int64_t Least = Plan.Lanes * A.Size;
  if (Write == Other && !A.Moves) {
    Distance = A.Stride;
    Least = A.Size;
  }
  if (!Distance && Write != Other)
    Plan.MayConflict.emplace_back(Write, Other);
  else if (Distance && !Distance->isConstant())
    Plan.MinDistances.insert({Distance, Least});
  else if (!Distance || AbsoluteValue(Distance->signedBits()) < uint64_t(Least))
    return "two iterations may touch the same memory";
  return {};
}

StringRef StripAnalysis::checkDependences(ScevLite &SL, Dependences &Deps) {
  Plan.Count = SL.solvedCount(Outer).Exact;
  // The lanes run ahead of the first one's inner loops, so those must end.
  if (!Plan.Count || !Expander::canExpandBefore(Plan.Count, Outer) ||
      !all_of(Outer, [&](const Loop *L) {
        return isMustProgress(L) || SL.solvedCount(*L).Exact;
      }))
    return "a trip count is unknown or varies";
  for (PHINode &Phi : Outer.getHeader()->phis()) {
    const Expr *Chain = SL.isAnalyzable(Phi.getType()) ? SL.get(&Phi) : nullptr;
    // A pointer must also keep its provenance from one iteration to the next.
    if (!Chain || Chain->Scope != &Outer || !Chain->isAffine() ||
        !Chain->step()->isConstant() ||
        (Phi.getType()->isPointerTy() && !SL.getStepBounds(Phi)))
      return "a value is carried from one iteration to the next";
    Plan.Inductions[&Phi] = Chain->step()->signedBits();
  }
  if (!all_of(LoadsAndStores, [&](Instruction *I) {
        return !Plan.Control.contains(I) || isNeverOverwritten(*I, Deps);
      }))
    return "a store may change an address or a bound";

  for (auto [Write, A] : enumerate(Plan.Accesses))
    for (auto [Other, B] : enumerate(Plan.Accesses))
      if (A.Writes && (!B.Writes || Write <= Other))
        if (StringRef Why = checkPair(Write, Other, SL, Deps); !Why.empty())
          return Why;
  if (Plan.MayConflict.size() > MaxRunTimeChecks)
    return "too many pointers may alias";
  return {};
}
