// What the heuristics say of one branch.

#ifndef RBC_LIB_STATICPROFILE_BALLOT_H
#define RBC_LIB_STATICPROFILE_BALLOT_H

#include "rbc/StaticProfile/Heuristics.h"
#include <optional>

namespace rbc {

struct Ballot {
  struct Vote {
    Heuristic By;
    unsigned Successor;
  };
  void add(Heuristic By, unsigned Successor) {
    Votes.push_back({By, Successor});
  }

  llvm::SmallVector<Vote, 16> Votes;
  /// A constant trip count, which leaves nothing to vote on: successor Stay is
  /// taken this often for each time that the other is.
  std::optional<double> Trips;
  unsigned Stay = 0;
};

} // namespace rbc

#endif
