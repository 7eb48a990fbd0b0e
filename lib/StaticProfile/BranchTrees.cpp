// Gradient-boosted decision trees that correct what the heuristics say of a
// two-way branch. They are asked once from the side of each successor, so the
// order of the two does not matter.

#include "BranchEvidence.h"
#include "llvm/ADT/STLForwardCompat.h"

using namespace llvm;
using namespace rbc;

namespace {

constexpr unsigned Depth = 4, Leaves = 1 << Depth;

struct Tree {
  /// Node N goes on to 2N + 2 if its input is set, and else to 2N + 1.
  uint16_t Inputs[Leaves - 1];
  /// Of the odds. Products, unlike exp(), are the same on every host.
  float Factors[Leaves];
};

constexpr uint16_t inputFor(Heuristic H, bool OfOther) {
  return 2 * to_underlying(H) + OfOther;
}

constexpr Tree Trees[] = {
#define OWN(Id) inputFor(Heuristic::Id, false)
#define OTHER(Id) inputFor(Heuristic::Id, true)
#include "BranchTrees.def"
};

} // namespace

double rbc::oddsFromTrees(const BranchEvidence &Evidence) {
  bool IsSet[inputFor(Heuristic::End, false)] = {};
  for (auto [By, Successor] : Evidence.Marks)
    IsSet[inputFor(By, Successor)] = true;

  double Odds[] = {1, 1};
  for (const Tree &T : Trees)
    for (unsigned Side : {0, 1}) {
      unsigned Node = 0;
      for (unsigned Level = 0; Level < Depth; ++Level)
        Node = 2 * Node + 1 + IsSet[T.Inputs[Node] ^ Side];
      Odds[Side] *= T.Factors[Node - (Leaves - 1)];
    }
  return Odds[0] / Odds[1];
}
