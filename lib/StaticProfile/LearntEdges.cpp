#include "LearntEdges.h"
#include "Weights.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace rbc;

/// A cold path with fewer instructions gets no counter. It could never be much
/// of a run, and a counter would keep it from becoming a select.
constexpr unsigned MinWorkToCount = 30;

uint64_t rbc::shapeOf(const Function &F) {
  std::vector<unsigned> Position(F.getMaxBlockNumber());
  for (auto [Index, BB] : enumerate(F))
    Position[BB.getNumber()] = Index;

  SmallVector<support::ulittle32_t, 512> Words;
  for (const BasicBlock &BB : F) {
    for (const Instruction &I : BB) {
      Words.emplace_back(I.getOpcode());
      // A constant argument is often __LINE__, which other edits change.
      if (!isa<CallBase>(I))
        for (const Value *Operand : I.operand_values())
          if (const auto *Number = dyn_cast<ConstantInt>(Operand))
            Words.emplace_back(*Number->getValue().getRawData());
    }
    for (const BasicBlock *Next : successors(&BB))
      Words.emplace_back(Position[Next->getNumber()]);
  }
  return std::max<uint64_t>(
      xxh3_64bits({reinterpret_cast<const uint8_t *>(Words.data()),
                   Words.size_in_bytes()}),
      LearntCounts::AnyShape + 1);
}

static bool endsInBranch(const BasicBlock &BB) {
  return canHaveWeights(*BB.getTerminator()) &&
         !isa<InvokeInst>(BB.getTerminator());
}

/// Where a block that does not branch goes on, unless a call in it throws.
static const BasicBlock *nextBlock(const BasicBlock &BB) {
  return endsInBranch(BB) || succ_empty(&BB) ? nullptr : *succ_begin(&BB);
}

LearntEdges::LearntEdges(Function &F)
    : F(F), FirstIndex(F.getMaxBlockNumber()) {
  std::vector<unsigned> Size(FirstIndex.size()), Straight(FirstIndex.size());
  for (const BasicBlock &BB : F)
    Size[BB.getNumber()] = BB.size();
  // The second round carries the sizes over back edges.
  SmallVector<BasicBlock *> Order(post_order(&F));
  for (const BasicBlock *BB : concat<BasicBlock *>(Order, Order))
    if (const BasicBlock *Next = nextBlock(*BB); !endsInBranch(*BB))
      Straight[BB->getNumber()] =
          Size[BB->getNumber()] + (Next ? Straight[Next->getNumber()] : 0);

  Costs.push_back(Straight[F.front().getNumber()]);
  for (const BasicBlock &BB : make_filter_range(F, endsInBranch)) {
    FirstIndex[BB.getNumber()] = Costs.size();
    for (const BasicBlock *To : successors(&BB))
      Costs.push_back(Size[BB.getNumber()] + Straight[To->getNumber()]);
  }
}

void LearntEdges::attach(const LearntCounts::Record &Learnt) const {
  SmallVector<double> Weights;
  for (BasicBlock &BB : make_filter_range(F, endsInBranch)) {
    Weights.clear();
    for (unsigned I : seq(succ_size(&BB)))
      Weights.push_back(Learnt.count(firstIndex(BB) + I));
    writeCounts(*BB.getTerminator(), Weights);
  }
  dropHints(F);

  // Counts from different runs need not add up. Read as ratios, the weights
  // must still give each hot edge about its count.
  double Calls = Learnt.count(0);
  if (Learnt.isHot()) {
    Frequencies PerCall = Frequencies::compute(F);
    for (const BasicBlock &BB : make_filter_range(F, endsInBranch))
      for (unsigned I : seq(succ_size(&BB)))
        if (double Count = Learnt.count(firstIndex(BB) + I),
            Runs = PerCall.edge(BB, I);
            Count >= HotLearntCount && Count > 2 * Calls * Runs)
          Calls = std::max(Calls, Count / std::max(Runs, 1.0));
  }
  F.setEntryCount(toInteger(Calls));
}

LearntEdges::Placement LearntEdges::countAll(const CounterPlan &Plan) const {
  Placement Result;
  auto Add = [&](const CounterPlan::Arc &A, unsigned Index) {
    bool HasCounter = A.Counter != CounterPlan::None;
    if (!A.IsWanted)
      Index = CounterMap::None;
    if (A.From == A.To && !HasCounter)
      return;
    Result.Arcs.push_back({A.From, A.To, HasCounter, Index,
                           Index == CounterMap::None ? 0 : Costs[Index]});
    if (HasCounter)
      Result.Counters.push_back(Plan.counters()[A.Counter]);
  };
  Add(Plan.arcs().back(), 0);
  for (const BasicBlock &BB : F)
    for (auto [I, Edge] : enumerate(Plan.graph().edges(BB.getNumber())))
      Add(Plan.arcs()[Edge],
          firstIndex(BB) ? firstIndex(BB) + I : CounterMap::None);
  return Result;
}

BitVector LearntEdges::findHotBlocks(const LearntCounts::Record &Learnt) const {
  BitVector Hot(FirstIndex.size());
  auto MarkFrom = [&](const BasicBlock *BB) {
    for (; BB && !Hot[BB->getNumber()]; BB = nextBlock(*BB))
      Hot.set(BB->getNumber());
  };
  if (Learnt.count(0) >= HotLearntCount)
    MarkFrom(&F.front());
  for (const BasicBlock &BB : make_filter_range(F, endsInBranch)) {
    for (auto [I, To] : enumerate(successors(&BB))) {
      if (Learnt.count(firstIndex(BB) + I) >= HotLearntCount) {
        MarkFrom(&BB);
        MarkFrom(To);
      }
    }
  }
  return Hot;
}

/// The instructions of \p BB, where a call or a loop may stand for any number.
static unsigned workIn(const BasicBlock &BB, const DominatorTree &Tree,
                       function_ref<bool(const Function *)> IsSmall) {
  if (BB.isEHPad() || isa<UnreachableInst>(BB.getTerminator()))
    return 0;
  auto IsLatch = [&](const BasicBlock *From) {
    return Tree.isReachableFromEntry(From) && Tree.dominates(&BB, From);
  };
  unsigned Work = any_of(predecessors(&BB), IsLatch) ? MinWorkToCount : 0;
  for (const Instruction &I : BB)
    Work += !isRealCall(I) ? 1
            : IsSmall(cast<CallBase>(I).getCalledFunction())
                ? MinWorkToCount / 3
                : MinWorkToCount;
  return Work;
}

LearntEdges::Placement LearntEdges::countColdPaths(
    const CounterPlan &Plan, const LearntCounts::Record &Learnt,
    function_ref<bool(const Function *)> IsSmall) const {
  // A cold path is a subtree of the dominator tree, down to the hot blocks.
  BitVector Hot = findHotBlocks(Learnt), Counted(Hot.size());
  DominatorTree Tree(F);
  std::vector<unsigned> Work(Hot.size());
  SmallVector<DomTreeNode *> Order(post_order(Tree.getRootNode()));
  auto Number = [](DomTreeNode *Node) { return Node->getBlock()->getNumber(); };
  for (DomTreeNode *Node : Order) {
    if (Hot[Number(Node)])
      continue;
    Work[Number(Node)] += workIn(*Node->getBlock(), Tree, IsSmall);
    if (Node->getIDom())
      Work[Number(Node->getIDom())] += Work[Number(Node)];
  }
  for (DomTreeNode *Node : reverse(Order))
    Counted[Number(Node)] =
        !Hot[Number(Node)] &&
        (Work[Number(Node)] >= MinWorkToCount ||
         (Node->getIDom() && Counted[Number(Node->getIDom())]));

  Placement Result;
  auto Add = [&](unsigned Index, CounterPlan::Counter Where) {
    Result.Arcs.push_back({0, 0, /*HasCounter=*/true, Index, Costs[Index]});
    Result.Counters.push_back(Where);
  };
  auto StartOf = [](BasicBlock &BB) {
    return CounterPlan::Counter{&*BB.getFirstInsertionPt(), std::nullopt};
  };
  if (!Hot[F.front().getNumber()])
    Add(0, StartOf(F.front()));
  for (BasicBlock &BB : make_filter_range(F, endsInBranch)) {
    for (auto [I, Edge] : enumerate(Plan.graph().edges(BB.getNumber()))) {
      BasicBlock &To = *BB.getTerminator()->getSuccessor(I);
      // The plan does not want an edge that may follow a tail call.
      if (Plan.arcs()[Edge].IsWanted &&
          (Counted[BB.getNumber()] || Counted[To.getNumber()]))
        Add(firstIndex(BB) + I,
            To.getSinglePredecessor()
                ? StartOf(To)
                : CounterPlan::Counter{BB.getTerminator(), I});
    }
  }
  return Result;
}
