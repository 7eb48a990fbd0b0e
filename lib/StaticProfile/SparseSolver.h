// The Markov system of flow that has no structure to exploit.

#ifndef RBC_LIB_STATICPROFILE_SPARSESOLVER_H
#define RBC_LIB_STATICPROFILE_SPARSESOLVER_H

#include <vector>

namespace rbc {

struct SparseChain {
  struct Move {
    unsigned From, To;
    double Share;
  };
  struct Solution {
    std::vector<double> Visits;
    double Trapped = 0; ///< The inflow that can never leak out.
  };

  explicit SparseChain(unsigned Size) : Inflow(Size), Leak(Size) {}
  Solution solve() const;

  std::vector<double> Inflow;
  /// With the shares of a node's moves, this sums to 1.
  std::vector<double> Leak;
  std::vector<Move> Moves;
};

} // namespace rbc

#endif
