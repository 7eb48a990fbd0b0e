#include "Layout.h"
#include <numeric>

using namespace llvm;
using namespace rbc::machine;

/// How many empty blocks a branch skips. They may form a circle.
static constexpr unsigned MaxSkipped = 8;

static bool canInvert(const Block &B) {
  return B.endsWith(Opcode::Branch) && !B.Code.back().isGuarded();
}

void rbc::machine::invertBranch(Block &B) {
  Instr &Branch = B.Code.back();
  Branch.Predicate = CmpInst::getInversePredicate(Branch.Predicate);
  Branch.Probability = 1 - Branch.Probability;
  std::swap(Branch.Target, B.Next);
}

void rbc::machine::preferFallingThrough(Block &B) {
  if (canInvert(B) && B.Code.back().Probability > 0.5)
    invertBranch(B);
}

SmallVector<std::pair<unsigned, double>, 2>
rbc::machine::successorEdges(const Block &B) {
  SmallVector<std::pair<unsigned, double>, 2> Ways;
  if (B.Next != NoBlock)
    Ways.push_back({B.Next, fallThroughProbability(B.Code)});
  if (canInvert(B))
    Ways.push_back({B.Code.back().Target,
                    fallThroughProbability(ArrayRef(B.Code).drop_back()) *
                        B.Code.back().Probability});
  return Ways;
}

void rbc::machine::appendBlock(Block &B, Block Tail) {
  append_range(B.Code, Tail.Code);
  B.Next = Tail.Next;
  B.Cases = std::move(Tail.Cases);
}

std::vector<unsigned> rbc::machine::countPredecessors(const Routine &R) {
  std::vector<unsigned> NumPredecessors(R.Blocks.size());
  for (const Block &B : R.Blocks)
    Block::forEachSuccessor(B, [&](unsigned To) { ++NumPredecessors[To]; });
  return NumPredecessors;
}

static std::vector<unsigned> reachableBlocks(const Routine &R) {
  std::vector<bool> Seen(R.Blocks.size());
  std::vector<unsigned> Found = {0};
  for (size_t Done = 0; Done != Found.size(); ++Done)
    Block::forEachSuccessor(R.Blocks[Found[Done]], [&](unsigned To) {
      if (!Seen[To])
        Found.push_back(To);
      Seen[To] = true;
    });
  sort(Found);
  return Found;
}

/// Keeps only the blocks in \p Order.
static void reorder(Routine &R, ArrayRef<unsigned> Order) {
  std::vector<unsigned> NewNumber(R.Blocks.size());
  std::vector<Block> Blocks;
  for (unsigned Old : Order) {
    NewNumber[Old] = Blocks.size();
    Blocks.push_back(std::move(R.Blocks[Old]));
  }
  for (Block &B : Blocks)
    Block::forEachSuccessor(B, [&](unsigned &To) { To = NewNumber[To]; });
  R.Blocks = std::move(Blocks);
}

void rbc::machine::joinBlocks(Routine &R) {
  reorder(R, reachableBlocks(R));
  std::vector<unsigned> NumPredecessors = countPredecessors(R);
  for (Block &B : R.Blocks)
    while (B.Next != NoBlock && !B.endsWith(Opcode::Call) && !B.Interval) {
      preferFallingThrough(B);
      Block &Tail = R.Blocks[B.Next];
      if (NumPredecessors[B.Next] != 1 ||
          B.Code.size() + Tail.Code.size() > MaxBlockLength)
        break;
      appendBlock(B, std::exchange(Tail, {}));
    }
  reorder(R, reachableBlocks(R));
}

void rbc::machine::skipEmptyBlocks(Routine &R) {
  for (Block &B : R.Blocks)
    Block::forEachSuccessor(B, [&](unsigned &To) {
      for (unsigned N = 0; N != MaxSkipped && R.Blocks[To].Code.empty(); ++N)
        To = R.Blocks[To].Next;
    });
  reorder(R, reachableBlocks(R));
}

/// For each block, the one to put after it: the heaviest edges are taken first.
static std::vector<unsigned> chooseLayoutSuccessors(const Routine &R) {
  struct Edge {
    double Weight;
    unsigned From, To;
  };
  std::vector<Edge> Edges;
  for (unsigned From = 0; From != R.Blocks.size(); ++From) {
    const Block &B = R.Blocks[From];
    for (auto [To, Probability] : successorEdges(B))
      Edges.push_back({B.Frequency * Probability, From, To});
  }
  stable_sort(Edges, [](auto &A, auto &B) { return A.Weight > B.Weight; });

  std::vector<unsigned> LayoutSuccessor(R.Blocks.size(), NoBlock);
  std::vector<bool> Follows(R.Blocks.size());
  // Each end of a chain knows the other.
  std::vector<unsigned> OtherEnd(R.Blocks.size());
  std::iota(OtherEnd.begin(), OtherEnd.end(), 0);
  for (auto [Weight, From, To] : Edges) {
    if (LayoutSuccessor[From] != NoBlock || Follows[To] || OtherEnd[From] == To)
      continue;
    LayoutSuccessor[From] = To;
    Follows[To] = true;
    unsigned Head = OtherEnd[From], Tail = OtherEnd[To];
    OtherEnd[Head] = Tail;
    OtherEnd[Tail] = Head;
  }
  return LayoutSuccessor;
}

/// Ends a chain at block \p Number, with a jump to where it would fall through.
static void endChain(Routine &R, unsigned Number,
                     std::vector<unsigned> &Order) {
  Block &B = R.Blocks[Number];
  if (B.Next == NoBlock)
    return;
  if (canInvert(B) && B.Code.back().Probability < 0.5)
    invertBranch(B);
  Instr Jump(Opcode::Jump, {}, {});
  Jump.Cycle = B.Code.empty() ? 0 : B.Code.back().Cycle;
  Jump.Target = std::exchange(B.Next, NoBlock);
  if (!B.endsWith(Opcode::Call))
    return B.Code.push_back(Jump);
  Order.push_back(B.Next = R.Blocks.size());
  R.Blocks.push_back({{Jump}, NoBlock, {}, B.Frequency, B.Origin});
}

void rbc::machine::layOut(Routine &R) {
  skipEmptyBlocks(R);
  std::vector<unsigned> LayoutSuccessor = chooseLayoutSuccessors(R);

  std::vector<unsigned> Heads(R.Blocks.size());
  std::iota(Heads.begin(), Heads.end(), 0);
  for (unsigned To : LayoutSuccessor)
    if (To != NoBlock)
      Heads[To] = NoBlock;
  erase(Heads, NoBlock);
  std::stable_partition(Heads.begin() + 1, Heads.end(), [&](unsigned Head) {
    return R.Blocks[Head].Frequency >= ColdFrequency;
  });

  std::vector<unsigned> Order;
  for (unsigned Number : Heads) {
    Order.push_back(Number);
    while (LayoutSuccessor[Number] != NoBlock) {
      if (LayoutSuccessor[Number] != R.Blocks[Number].Next)
        invertBranch(R.Blocks[Number]);
      Order.push_back(Number = LayoutSuccessor[Number]);
    }
    endChain(R, Number, Order);
  }
  reorder(R, Order);
}
