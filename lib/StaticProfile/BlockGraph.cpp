#include "BlockGraph.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace rbc;

/// The most blocks that one edge is threaded through.
constexpr unsigned MaxShortcut = 32;

/// The variable that \p Terminator switches on, if it has no weights.
static const AllocaInst *switchedSlot(const Instruction &Terminator) {
  const auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  const auto *Load =
      Switch ? dyn_cast<LoadInst>(Switch->getCondition()) : nullptr;
  if (!Load || Load->getNextNode() != Switch || hasBranchWeightMD(*Switch))
    return nullptr;
  return dyn_cast<AllocaInst>(Load->getPointerOperand());
}

static bool branchesOnOwnPhi(const Instruction &Terminator) {
  if (!isa<BranchInst>(Terminator) || Terminator.getNumOperands() == 1)
    return false;
  const auto *Phi =
      dyn_cast<PHINode>(cast<BranchInst>(Terminator).getCondition());
  return Phi && Phi->getParent() == Terminator.getParent() &&
         !hasBranchWeightMD(Terminator);
}

BlockGraph::BlockGraph(const Function &F, bool Thread)
    : Terminators(F.getMaxBlockNumber()) {
  Entry = F.getEntryBlock().getNumber();
  for (const BasicBlock &BB : F)
    Terminators[BB.getNumber()] = BB.getTerminator();

  SmallSetVector<const AllocaInst *, 2> Slots;
  SmallVector<const BranchInst *> PhiBranches;
  FirstEdge.reserve(Terminators.size() + 1);
  Target.reserve(2 * Terminators.size());
  for (const Instruction *T : Terminators) {
    if (const auto *Branch = dyn_cast_or_null<BranchInst>(T)) {
      for (unsigned I : seq(Branch->getNumSuccessors()))
        Target.push_back(Branch->getSuccessor(I)->getNumber());
      if (branchesOnOwnPhi(*T))
        PhiBranches.push_back(Branch);
    } else if (T) {
      for (unsigned I : seq(T->getNumSuccessors()))
        Target.push_back(T->getSuccessor(I)->getNumber());
      if (const AllocaInst *Slot = switchedSlot(*T))
        Slots.insert(Slot);
    }
    finishNode();
  }
  if (!Thread)
    return;
  for (const AllocaInst *Slot : Slots)
    threadCleanups(*Slot);
  for (const BranchInst *Branch : PhiBranches)
    threadPhi(*Branch);
}

void BlockGraph::threadCleanups(const AllocaInst &Slot) {
  SmallMapVector<const BasicBlock *, const StoreInst *, 16> LastStore;
  for (const User *U : Slot.users()) {
    if (isa<LoadInst>(U))
      continue;
    const auto *Store = dyn_cast<StoreInst>(U);
    if (!Store || !isa<ConstantInt>(Store->getValueOperand()))
      return;
    const StoreInst *&Last = LastStore[Store->getParent()];
    if (!Last || Last->comesBefore(Store))
      Last = Store;
  }

  constexpr unsigned MaxCases = 64; // Finding a case takes linear time.
  for (auto [From, Store] : LastStore) {
    unsigned Edge = FirstEdge[From->getNumber()];
    const BasicBlock *BB = From->getSingleSuccessor();
    if (!BB || Target[Edge] != BB->getNumber())
      continue;
    const auto *Stored = cast<ConstantInt>(Store->getValueOperand());
    SmallVector<Shortcut> Path;
    for (unsigned Step = 0; Step < MaxShortcut && !LastStore.contains(BB);
         ++Step) {
      const Instruction *T = BB->getTerminator();
      unsigned Node = BB->getNumber();
      bool Decided = switchedSlot(*T) == &Slot && degree(Node) <= MaxCases;
      if (!Decided && degree(Node) != 1)
        break;
      unsigned Successor =
          Decided
              ? cast<SwitchInst>(T)->findCaseValue(Stored)->getSuccessorIndex()
              : 0;
      Path.push_back({Edge, Node, FirstEdge[Node] + Successor});
      BB = T->getSuccessor(Successor);
      if (Decided) {
        append_range(Shortcuts, Path);
        Path.clear();
        Target[Edge] = BB->getNumber();
      }
    }
  }
}

void BlockGraph::threadPhi(const BranchInst &Branch) {
  const auto *Phi = cast<PHINode>(Branch.getCondition());
  unsigned Node = Branch.getParent()->getNumber();
  for (auto [From, Incoming] :
       zip_equal(Phi->blocks(), Phi->incoming_values())) {
    const auto *Known = dyn_cast<ConstantInt>(Incoming);
    if (!Known || !isa<BranchInst>(From->getTerminator()))
      continue;
    unsigned Successor = Known->isZero();
    const BasicBlock *To = Branch.getSuccessor(Successor);
    if (To == Branch.getParent())
      continue;
    for (unsigned Edge : edges(From->getNumber())) {
      if (Target[Edge] != Node)
        continue;
      Shortcuts.push_back({Edge, Node, FirstEdge[Node] + Successor});
      Target[Edge] = To->getNumber();
    }
  }
}

void BlockGraph::unthread(MutableArrayRef<double> NodeFlow,
                          MutableArrayRef<double> EdgeFlow) const {
  // An edge can be both threaded and passed through, so read before writing.
  SmallVector<double> Flows;
  for (const Shortcut &S : Shortcuts)
    Flows.push_back(EdgeFlow[S.Edge]);
  for (auto [S, Flow] : zip_equal(Shortcuts, Flows)) {
    NodeFlow[S.Node] += Flow;
    EdgeFlow[S.Through] += Flow;
  }
}
