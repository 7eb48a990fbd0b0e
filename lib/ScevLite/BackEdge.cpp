#include "BackEdge.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxFollowedBlocks = 6, MaxMergedEdges = 64;

/// Whether the constants that phis take on this edge steer control out of \p L.
static bool leadsOut(const BasicBlock *From, const BasicBlock *To,
                     const Loop &L) {
  SmallDenseMap<const Value *, ConstantInt *, 8> Known;
  auto ValueOf = [&](Value *V) {
    return isa<ConstantInt>(V) ? cast<ConstantInt>(V) : Known.lookup(V);
  };
  for (unsigned I = 0; I != MaxFollowedBlocks && L.contains(To); ++I) {
    if (To == L.getHeader())
      return false;
    SmallVector<ConstantInt *, 8> Incoming;
    for (const PHINode &Phi : To->phis())
      Incoming.push_back(ValueOf(Phi.getIncomingValueForBlock(From)));
    for (auto [Phi, Constant] : zip_equal(To->phis(), Incoming))
      Known[&Phi] = Constant;

    From = To;
    const Instruction *End = From->getTerminator();
    if (const auto *Switch = dyn_cast<SwitchInst>(End)) {
      ConstantInt *Case = ValueOf(Switch->getCondition());
      if (!Case)
        return false;
      To = Switch->findCaseValue(Case)->getCaseSuccessor();
    } else if (!isa<BranchInst>(End)) {
      return false;
    } else if (End->getNumSuccessors() == 1) {
      To = End->getSuccessor(0);
    } else if (ConstantInt *Condition = ValueOf(End->getOperand(0))) {
      To = End->getSuccessor(Condition->isZero());
    } else {
      const auto *Cmp = dyn_cast<ICmpInst>(End->getOperand(0));
      ConstantInt *A = Cmp && Cmp->getParent() == From
                           ? ValueOf(Cmp->getOperand(0))
                           : nullptr;
      ConstantInt *B = A ? ValueOf(Cmp->getOperand(1)) : nullptr;
      if (!B)
        return false;
      To = End->getSuccessor(!ICmpInst::compare(A->getValue(), B->getValue(),
                                                Cmp->getPredicate()));
    }
  }
  return !L.contains(To);
}

namespace {

class Refiner {
public:
  Refiner(const Loop &L, ScevLite &SL) : L(L), SL(SL) {}

  /// \p E for the iterations that take the edge, and then a back edge.
  const Expr *onEdge(const Expr *E, const BasicBlock &From,
                     const BasicBlock &To) {
    E = meetLiveEdges(E);
    if (E->OpaqueDepth < L.getLoopDepth())
      return E;
    SmallVector<Comparison, 8> Guards = collectGuards(From, SL.getDomTree());
    collectEdgeGuards(From, To, Guards);
    if (E->Val && any_of(E->Val->users(), IsaPred<ICmpInst>))
      collectGuardsBeforeMerges(From, Guards);
    return substitute(E, Guards);
  }

private:
  /// What holds on the only live edge into a merge also holds after the merge.
  void collectGuardsBeforeMerges(const BasicBlock &BB,
                                 SmallVectorImpl<Comparison> &Guards) {
    const DomTreeNode *Node = SL.getDomTree().getNode(&BB);
    for (unsigned I = 0;
         I != MaxFollowedBlocks && Node && Node->getBlock() != L.getHeader();
         ++I, Node = Node->getIDom()) {
      const BasicBlock *Merge = Node->getBlock();
      if (Merge->phis().empty() ||
          Merge->hasNPredecessorsOrMore(MaxMergedEdges))
        continue;
      auto Live =
          make_filter_range(predecessors(Merge), [&](const BasicBlock *From) {
            return !leadsOut(From, Merge, L);
          });
      if (hasSingleElement(Live)) {
        Guards.append(collectGuards(**Live.begin(), SL.getDomTree()));
        collectEdgeGuards(**Live.begin(), *Merge, Guards);
      }
    }
  }

  const Expr *substitute(const Expr *E, ArrayRef<Comparison> Guards) {
    if (E->Scope != &L)
      return E;
    for (const Comparison &Guard : Guards)
      if (Guard.Predicate == CmpInst::ICMP_EQ && Guard.LHS == E->Val &&
          isa<ConstantInt, ConstantPointerNull>(Guard.RHS))
        return SL.symbolicAt(Guard.RHS, &L);
    return SL.getAlgebra().mapOperands(
        E, [&](const Expr *Part) { return substitute(Part, Guards); });
  }

  const Expr *meetLiveEdges(const Expr *E) {
    if (E->Scope != &L)
      return E;
    auto *Phi =
        dyn_cast_or_null<PHINode>((E->isExtension() ? E->Operands[0] : E)->Val);
    if (!Phi || SL.getLoopInfo().getLoopFor(Phi->getParent()) != &L ||
        Phi->getParent() == L.getHeader())
      return SL.getAlgebra().mapOperands(
          E, [&](const Expr *Part) { return meetLiveEdges(Part); });

    using Reading = ScevLite::Reading;
    Reading As = E->Kind == ExprKind::SignExtend   ? Reading::Signed
                 : E->Kind == ExprKind::ZeroExtend ? Reading::Unsigned
                                                   : Reading::Wrapping;
    const Expr *Common = nullptr;
    for (auto [Incoming, From] :
         zip_equal(Phi->incoming_values(), Phi->blocks())) {
      if (++Edges > MaxMergedEdges)
        return E;
      if (leadsOut(From, Phi->getParent(), L))
        continue;
      const Expr *Live =
          onEdge(SL.symbolicAt(Incoming, &L, As), *From, *Phi->getParent());
      if (Common && Live != Common)
        return E;
      Common = Live;
    }
    return Common && Common->Size <= ScevLite::MaxSize
               ? SL.getAlgebra().truncate(Common, E->Width)
               : E;
  }

  const Loop &L;
  ScevLite &SL;
  unsigned Edges = 0;
};

} // namespace

const Expr *rbc::assumeBackEdge(const Expr *E, const Loop &L, ScevLite &SL) {
  const BasicBlock *Latch = L.getLoopLatch();
  return Latch ? Refiner(L, SL).onEdge(E, *Latch, *L.getHeader()) : E;
}
