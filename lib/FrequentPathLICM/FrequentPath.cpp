#include "rbc/FrequentPathLICM/FrequentPath.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using namespace rbc;

/// Keeps a probability of exactly 0.8 likely in spite of rounding.
static constexpr double Tolerance = 1e-6;

using Successors = SmallVector<std::pair<BasicBlock *, double>, 2>;

/// The distinct successors of \p BB in \p L, each with its probability.
static Successors successorsInLoop(BasicBlock &BB, const Loop &L,
                                   const Frequencies &Freq) {
  SmallMapVector<BasicBlock *, double, 2> Chances;
  for (auto [Index, Successor] : enumerate(successors(&BB)))
    if (L.contains(Successor))
      Chances[Successor] += Freq.probability(BB, Index);
  return Successors(Chances.begin(), Chances.end());
}

/// Drops the least likely successors for as long as the rest stay likely. With
/// 0.8, a switch over 50, 35, 10 and 5 per cent keeps the first two, and one
/// over twenty equal cases keeps all. \p Runs is how often the branch runs per
/// iteration: it keeps the exit of a long inner loop frequent.
static void dropRare(Successors &Choices, double Runs, double Likely) {
  sort(Choices, [](auto &A, auto &B) {
    return std::pair(A.second, B.first->getNumber()) >
           std::pair(B.second, A.first->getNumber());
  });
  double Total = 0;
  for (auto [Successor, Chance] : Choices)
    Total += Chance;
  double Unlikely = 1 - Likely + Tolerance;
  double Allowance = Unlikely * Total / std::max(Runs, 1.0);
  while (Choices.size() > 1) {
    double Least = Choices.back().second;
    if (Least > Allowance || Least > Unlikely * (Least + Choices[0].second))
      break;
    Allowance -= Least;
    Choices.pop_back();
  }
}

FrequentPath::FrequentPath(Loop &L, const Frequencies &Freq,
                           double LikelyProbability)
    : L(L), Iterations(Freq.block(*L.getHeader())), Entries(Iterations) {
  if (Iterations == 0)
    return;
  for (BasicBlock *BB : L.blocks()) {
    Successors Choices = successorsInLoop(*BB, L, Freq);
    for (auto [Successor, Chance] : Choices)
      if (Successor == header())
        Entries -= Freq.block(*BB) * Chance;
    dropRare(Choices, Freq.block(*BB) / Iterations, LikelyProbability);
    for (auto [Successor, Chance] : Choices)
      Edges.insert({BB, Successor});
  }
  Entries = std::max(Entries, 0.0);

  SmallPtrSet<BasicBlock *, 16> ReachesBackEdge;
  for (SmallVector<BasicBlock *> Work = {header()}; !Work.empty();) {
    BasicBlock *BB = Work.pop_back_val();
    for (BasicBlock *Pred : predecessors(BB))
      if (Edges.contains({Pred, BB}) && ReachesBackEdge.insert(Pred).second)
        Work.push_back(Pred);
  }

  SmallVector<BasicBlock *> PostOrder;
  SmallVector<std::pair<BasicBlock *, succ_iterator>> Stack;
  auto Visit = [&](BasicBlock *BB) {
    if (ReachesBackEdge.erase(BB))
      Stack.push_back({BB, succ_begin(BB)});
  };
  for (Visit(header()); !Stack.empty();) {
    auto &[BB, Next] = Stack.back();
    if (Next == succ_end(BB))
      PostOrder.push_back(Stack.pop_back_val().first);
    else if (BasicBlock *Successor = *Next++; Edges.contains({BB, Successor}))
      Visit(Successor);
  }
  Blocks.insert(PostOrder.rbegin(), PostOrder.rend());

  for (BasicBlock *BB : Blocks)
    for (auto [Successor, Chance] : successorsInLoop(*BB, L, Freq))
      if (!contains(BB, Successor))
        SideExits += Freq.block(*BB) * Chance;
}

bool FrequentPath::forksAt(BasicBlock *BB) const {
  return !all_equal(make_filter_range(
      successors(BB), [&](BasicBlock *To) { return contains(BB, To); }));
}
