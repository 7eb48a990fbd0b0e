// Solves (I - P') x = inflow with Eigen. No other file includes it.

#include "SparseSolver.h"
#include "rbc/StaticProfile/Markov.h"
#include "llvm/ADT/BitVector.h"
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>

using namespace llvm;
using namespace rbc;

using Matrix = Eigen::SparseMatrix<double>;

/// The nodes that moves connect with one whose \p Seed is positive.
static BitVector spread(ArrayRef<SparseChain::Move> Moves,
                        ArrayRef<double> Seed, bool Backwards) {
  std::vector<SmallVector<unsigned, 2>> Next(Seed.size());
  for (const SparseChain::Move &M : Moves)
    Next[Backwards ? M.To : M.From].push_back(Backwards ? M.From : M.To);

  BitVector Reached(Seed.size());
  SmallVector<unsigned> Work;
  for (unsigned Node : seq<unsigned>(Seed.size()))
    if (Seed[Node] > 0)
      Work.push_back(Node);
  while (!Work.empty()) {
    unsigned Node = Work.pop_back_val();
    if (!Reached[Node])
      append_range(Work, Next[Node]);
    Reached.set(Node);
  }
  return Reached;
}

static Eigen::VectorXd solveLinear(const Matrix &A, const Eigen::VectorXd &B) {
  // Factoring fills in on a large, well-connected graph, which is just where
  // iteration converges fast.
  constexpr int LargeSystem = 1000, MaxIterations = 300;
  if (A.rows() > LargeSystem) {
    Eigen::BiCGSTAB<Matrix> Iteration(A);
    Iteration.setMaxIterations(MaxIterations).setTolerance(1e-12);
    Eigen::VectorXd X = Iteration.solve(B);
    if ((A * X - B).norm() <= 1e-9 * B.norm())
      return X;
  }
  Eigen::SparseLU<Matrix> Factors(A);
  return Factors.info() == Eigen::Success ? Factors.solve(B) : B;
}

SparseChain::Solution SparseChain::solve() const {
  unsigned Size = Inflow.size();
  BitVector Reached = spread(Moves, Inflow, /*Backwards=*/false);
  BitVector Escapes = spread(Moves, Leak, /*Backwards=*/true);

  // A node that cannot escape loses a little at each step, as an endless loop
  // does. The others lose just enough to outweigh rounding.
  auto Loss = [&](unsigned Node) {
    return Escapes[Node] ? 1e-15 : 1 / EndlessTrips;
  };
  std::vector<Eigen::Triplet<double>> Entries;
  for (unsigned Node : seq(Size))
    Entries.emplace_back(Node, Node, 1);
  for (const Move &M : Moves)
    Entries.emplace_back(M.To, M.From, -M.Share * (1 - Loss(M.From)));
  Matrix A(Size, Size);
  A.setFromTriplets(Entries.begin(), Entries.end());
  Eigen::VectorXd X = solveLinear(A, Eigen::VectorXd::Map(Inflow.data(), Size));

  Solution Result{std::vector<double>(Size)};
  for (unsigned Node : Reached.set_bits()) {
    Result.Visits[Node] =
        std::fmin(std::fmax(X[Node], MinFrequency), MaxFrequency);
    if (!Escapes[Node])
      Result.Trapped += Result.Visits[Node] * Loss(Node);
  }
  return Result;
}
