#include "rbc/ScevLite/ValueRanges.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// How far guards are looked for: dominators, and parts of one condition.
static constexpr unsigned MaxDominators = 24, MaxConditionParts = 8;
/// How deep a range looks into operands.
static constexpr unsigned MaxNesting = 8;
/// How many values may lie on the paths from a phi back to itself.
static constexpr unsigned MaxPathValues = 128;
/// A merge of more values than this says little, and each has guards to find.
static constexpr unsigned MaxMergedValues = 8;

void rbc::collectEdgeGuards(const BasicBlock &From, const BasicBlock &To,
                            SmallVectorImpl<Comparison> &Guards) {
  const auto *Branch = dyn_cast<BranchInst>(From.getTerminator());
  if (!Branch || Branch->isUnconditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return;
  bool Holds = Branch->getSuccessor(0) == &To;
  SmallVector<Value *, MaxConditionParts> Parts = {Branch->getCondition()};
  for (unsigned I = 0; I < Parts.size() && I < MaxConditionParts; ++I) {
    Value *A, *B;
    if (auto *Cmp = dyn_cast<ICmpInst>(Parts[I]))
      Guards.push_back(
          {Holds ? Cmp->getPredicate() : Cmp->getInversePredicate(),
           Cmp->getOperand(0), Cmp->getOperand(1)});
    else if (Holds ? match(Parts[I], m_LogicalAnd(m_Value(A), m_Value(B)))
                   : match(Parts[I], m_LogicalOr(m_Value(A), m_Value(B))))
      Parts.append({A, B});
  }
}

SmallVector<Comparison, 8> rbc::collectGuards(const BasicBlock &BB,
                                              const DominatorTree &DT) {
  SmallVector<Comparison, 8> Guards;
  const DomTreeNode *Node = DT.getNode(&BB);
  for (unsigned I = 0; I != MaxDominators && Node && Node->getIDom(); ++I) {
    const BasicBlock *To = Node->getBlock();
    Node = Node->getIDom();
    const BasicBlock *From = Node->getBlock();
    // Other edges into To may only be back edges.
    if (all_of(predecessors(To), [&](const BasicBlock *Pred) {
          return Pred == From || DT.dominates(To, Pred);
        }))
      collectEdgeGuards(*From, *To, Guards);
  }
  return Guards;
}

unsigned ValueRanges::widthOf(const Value *V) const {
  return DL.getTypeSizeInBits(V->getType());
}

ConstantRange ValueRanges::get(Value *V) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getValue();
  ConstantRange Full = ConstantRange::getFull(widthOf(V));
  if (!V->getType()->isIntegerTy() || Nesting == MaxNesting)
    return Full;
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return computeConstantRange(V, /*ForSigned=*/false);
  // A cycle finds the full range here.
  if (auto [Known, IsNew] = Cache.try_emplace(V, Full); !IsNew)
    return Known->second;
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  ConstantRange Range = compute(*I);
  return Cache.find(V)->second = Range;
}

ConstantRange ValueRanges::compute(Instruction &I) {
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return computePhi(*Phi);
  if (auto *Op = dyn_cast<BinaryOperator>(&I)) {
    ConstantRange A = get(I.getOperand(0)), B = get(I.getOperand(1));
    if (auto *Flags = dyn_cast<OverflowingBinaryOperator>(Op))
      return A.overflowingBinaryOp(Op->getOpcode(), B, Flags->getNoWrapKind());
    return A.binaryOp(Op->getOpcode(), B);
  }
  if (isa<ZExtInst, SExtInst, TruncInst>(I))
    return get(I.getOperand(0))
        .castOp(cast<CastInst>(I).getOpcode(), widthOf(&I));
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return get(Select->getTrueValue()).unionWith(get(Select->getFalseValue()));
  if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I))
    return ConstantRange::intrinsic(
        MinMax->getIntrinsicID(),
        {get(MinMax->getLHS()), get(MinMax->getRHS())});
  return computeConstantRange(&I, /*ForSigned=*/false);
}

ConstantRange ValueRanges::computePhi(PHINode &Phi) {
  unsigned Width = widthOf(&Phi);
  if (Phi.getNumIncomingValues() > MaxMergedValues)
    return ConstantRange::getFull(Width);
  const Loop *L = LI.getLoopFor(Phi.getParent());
  auto Merge = [&](bool WithBackEdges) {
    ConstantRange All = ConstantRange::getEmpty(Width);
    for (auto [Incoming, From] :
         zip_equal(Phi.incoming_values(), Phi.blocks())) {
      if (!WithBackEdges && L->contains(From))
        continue;
      SmallVector<Comparison, 8> Guards = collectGuards(*From, DT);
      collectEdgeGuards(*From, *Phi.getParent(), Guards);
      All = All.unionWith(narrow(Incoming, Guards));
    }
    return All;
  };

  ConstantRange Range = ConstantRange::getFull(Width);
  if (std::optional<StepBounds> Bounds = getStepBounds(Phi)) {
    ConstantRange Start = Merge(/*WithBackEdges=*/false);
    auto Require = [&](CmpInst::Predicate Predicate) {
      Range = Range.intersectWith(
          ConstantRange::makeAllowedICmpRegion(Predicate, Start));
    };
    if (Bounds->isIncreasing())
      Require(CmpInst::ICMP_SGE);
    if (Bounds->isDecreasing())
      Require(CmpInst::ICMP_SLE);
    if (Bounds->NoUnsignedWrap)
      Require(CmpInst::ICMP_UGE);
    // The values on the way round the loop can use this much already.
    Cache.find(&Phi)->second = Range;
  }
  return Range.intersectWith(Merge(/*WithBackEdges=*/true));
}

ConstantRange ValueRanges::narrow(Value *V, ArrayRef<Comparison> Guards) {
  ConstantRange Range = get(V);
  for (Comparison Guard : Guards) {
    if (Guard.RHS == V)
      Guard = Guard.swapped();
    if (Guard.LHS == V)
      Range = Range.intersectWith(
          ConstantRange::makeAllowedICmpRegion(Guard.Predicate, get(Guard.RHS)),
          CmpInst::isSigned(Guard.Predicate) ? ConstantRange::Signed
                                             : ConstantRange::Unsigned);
  }
  return Range;
}

ConstantRange ValueRanges::getAt(Value *V, const BasicBlock &BB) {
  return isa<Constant>(V) ? get(V) : narrow(V, collectGuards(BB, DT));
}

/// Joins \p Other into \p Into, which is empty at first. False if unknown.
static bool meet(std::optional<StepBounds> &Into,
                 const std::optional<StepBounds> &Other) {
  if (Into && Other)
    Into = {Into->Step.unionWith(Other->Step, ConstantRange::Signed),
            Into->NoWrap && Other->NoWrap,
            Into->NoUnsignedWrap && Other->NoUnsignedWrap};
  else
    Into = Other;
  return Into.has_value();
}

/// What \p V adds to the phi that \p Known starts with, in one iteration.
std::optional<StepBounds> ValueRanges::getOffset(Value *V, const Loop &L,
                                                 Offsets &Known) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || Known.size() > MaxPathValues)
    return std::nullopt;
  if (auto [Found, IsNew] = Known.try_emplace(V); !IsNew)
    return Found->second;
  std::optional<StepBounds> Offset = computeOffset(*I, L, Known);
  return Known[V] = Offset;
}

std::optional<StepBounds>
ValueRanges::computeOffset(Instruction &I, const Loop &L, Offsets &Known) {
  std::optional<StepBounds> Offset;
  if (isa<PHINode, SelectInst>(I)) {
    if (isa<PHINode>(I) && LI.isLoopHeader(I.getParent()))
      return std::nullopt;
    for (Value *Choice : drop_begin(I.operands(), isa<SelectInst>(I)))
      if (!meet(Offset, getOffset(Choice, L, Known)))
        break;
    return Offset;
  }

  unsigned Width = widthOf(&I), Wide = 2 * Width;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Fixed(DL.getIndexTypeSizeInBits(I.getType()), 0);
    Offset = getOffset(GEP->getPointerOperand(), L, Known);
    if (!Offset || !GEP->collectOffset(DL, Fixed.getBitWidth(), Indices, Fixed))
      return std::nullopt;
    Offset->Step = Offset->Step.add(Fixed.sext(Wide));
    for (auto &[Index, Stride] : Indices)
      Offset->Step = Offset->Step.add(
          get(Index).sextOrTrunc(Width).signExtend(Wide).multiply(
              Stride.sext(Wide)));
    Offset->NoWrap &= GEP->hasNoUnsignedSignedWrap();
    Offset->NoUnsignedWrap &= GEP->hasNoUnsignedWrap();
    return Offset;
  }

  bool Adds = I.getOpcode() == Instruction::Add;
  if (!Adds && I.getOpcode() != Instruction::Sub)
    return std::nullopt;
  Value *Amount = I.getOperand(1);
  Offset = getOffset(I.getOperand(0), L, Known);
  if (!Offset && Adds)
    Offset = getOffset(std::exchange(Amount, I.getOperand(0)), L, Known);
  if (!Offset)
    return std::nullopt;
  ConstantRange By = get(Amount).signExtend(Wide);
  Offset->Step = Adds ? Offset->Step.add(By) : Offset->Step.sub(By);
  Offset->NoWrap &= I.hasNoSignedWrap();
  Offset->NoUnsignedWrap &= Adds && I.hasNoUnsignedWrap();
  return Offset;
}

std::optional<StepBounds> ValueRanges::getStepBounds(PHINode &Phi) {
  const Loop *L = LI.getLoopFor(Phi.getParent());
  if (!L || L->getHeader() != Phi.getParent())
    return std::nullopt;
  Offsets Known;
  Known[&Phi] = StepBounds{APInt(2 * widthOf(&Phi), 0)};
  std::optional<StepBounds> Bounds;
  for (auto [Incoming, From] : zip_equal(Phi.incoming_values(), Phi.blocks()))
    if (L->contains(From) && !meet(Bounds, getOffset(Incoming, *L, Known)))
      break;
  return Bounds;
}
