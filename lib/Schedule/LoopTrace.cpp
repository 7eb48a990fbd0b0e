#include "LoopTrace.h"
#include "Layout.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include <queue>

using namespace llvm;
using namespace rbc::machine;

std::vector<InnerLoop> rbc::machine::findInnerLoops(const Routine &R,
                                                    const LoopInfo &Loops) {
  // Lowering numbers the first block of each IR block before all others, and
  // those in reverse post-order.
  MapVector<const Loop *, InnerLoop> Found;
  for (auto [Number, B] : enumerate(R.Blocks)) {
    const Loop *L = B.Origin ? Loops.getLoopFor(B.Origin) : nullptr;
    if (!L || !L->isInnermost())
      continue;
    InnerLoop &Entry = Found[L];
    Entry.Source = L;
    Entry.Blocks.push_back(Number);
    Entry.HasCalls |= B.endsWith(Opcode::Call);
  }
  std::vector<InnerLoop> Result;
  append_range(Result, make_second_range(Found));
  return Result;
}

SmallVector<unsigned, 8> rbc::machine::likeliestTrip(const Routine &R,
                                                     const InnerLoop &L) {
  unsigned Header = L.Blocks.front();
  // Dijkstra's search, over the probability, the block and the one before it.
  std::priority_queue<std::tuple<double, unsigned, unsigned>> Work;
  DenseMap<unsigned, unsigned> Before;
  auto GoOn = [&](unsigned From, double Reach) {
    if (!R.Blocks[From].endsWith(Opcode::Call))
      for (auto [To, Probability] : successorEdges(R.Blocks[From]))
        if (binary_search(L.Blocks, To))
          Work.push({Reach * Probability, To, From});
  };
  for (GoOn(Header, 1); !Work.empty() && !Before.contains(Header);) {
    auto [Reach, At, From] = Work.top();
    Work.pop();
    if (Before.try_emplace(At, From).second)
      GoOn(At, Reach);
  }
  if (!Before.contains(Header))
    return {};
  SmallVector<unsigned, 8> Trip = {Before[Header]};
  while (Trip.back() != Header)
    Trip.push_back(Before[Trip.back()]);
  std::reverse(Trip.begin(), Trip.end());
  return Trip;
}

Block rbc::machine::mergeTrace(const Routine &R, ArrayRef<unsigned> Trip) {
  Block Whole = R.Blocks[Trip.front()];
  for (size_t Next = 1; Next <= Trip.size(); ++Next) {
    if (Whole.Next != Trip[Next % Trip.size()])
      invertBranch(Whole);
    if (Next != Trip.size())
      appendBlock(Whole, R.Blocks[Trip[Next]]);
  }
  return Whole;
}
