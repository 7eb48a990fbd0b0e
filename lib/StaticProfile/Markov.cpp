// Solves f(entry) = 1, f(v) = sum of p(u, v) * f(u), loop by loop:
//
//   for each loop with one entry, innermost first, and last the whole graph:
//     put a mass of 1 on the header and pass it on in topological order
//     trips = 1 / (mass that left the loop)
//     from now on the loop is one node, with that mass's exits as its edges
//   multiply out, outermost first
//
// Only a loop with several entries goes to the sparse solver. Trips are found
// from the mass that leaves, not as 1 / (1 - mass that returns): that
// subtraction would lose a digit with every level of nesting.

#include "rbc/StaticProfile/Markov.h"
#include "SparseSolver.h"
#include "llvm/ADT/SmallVector.h"
#include <numeric>

using namespace llvm;
using namespace rbc;

static double product(double A, double B) {
  return A == 0 || B == 0 ? 0 : std::clamp(A * B, MinFrequency, MaxFrequency);
}

namespace {

constexpr unsigned None = LoopForest::None;

class Solver {
public:
  Solver(const FlowGraph &Graph, const LoopForest &Loops,
         ArrayRef<double> Probability)
      : Graph(Graph), Loops(Loops), Probability(Probability), End(Graph.size()),
        Nodes(Graph.size() + 1) {}

  std::vector<double> solve();

private:
  struct Move {
    unsigned Target;
    double Share;
  };
  struct State {
    /// The header of the innermost one-entry loop around the node, or the
    /// entry.
    unsigned Region = None;
    /// The header of the outermost irreducible loop around it in its region.
    unsigned Irreducible = None;
    /// Lists of the members of a region or irreducible loop, in topological
    /// order.
    unsigned FirstMember = None, NextMember = None;
    /// For a solved loop, its range in Exits.
    unsigned FirstExit = 0, EndExit = 0;
    unsigned Row = 0; ///< In its irreducible loop's system.
    double Mass = 0;
    double Arrivals = 0; ///< Per run of the region's header.
    double Trips = 1;
  };

  bool headsRegion(unsigned Node) const {
    return Loops.isHeader(Node) && !Loops.isIrreducible(Node);
  }
  void assignRegions();
  template <typename VisitT>
  void forEachMove(unsigned Node, VisitT Visit) const;
  void deliver(unsigned Region, unsigned Target, double Mass);
  void solveRegion(unsigned Header);
  void solveIrreducible(unsigned Region, unsigned Header);

  const FlowGraph &Graph;
  const LoopForest &Loops;
  ArrayRef<double> Probability;
  const unsigned End; ///< An extra node, where every walk stops.
  SmallVector<State, 32> Nodes;
  SmallVector<Move> Exits;
  SmallVector<unsigned> ExitTargets; ///< Of the region being solved.
};

} // namespace

void Solver::assignRegions() {
  for (unsigned Node : Loops.order().drop_front()) {
    State &S = Nodes[Node];
    unsigned Parent = Loops.parent(Node);
    if (Parent != None && Loops.isIrreducible(Parent)) {
      S.Region = Nodes[Parent].Region;
      S.Irreducible = Nodes[Parent].Irreducible;
      continue;
    }
    S.Region = Parent == None ? Graph.Entry : Parent;
    if (Loops.isIrreducible(Node))
      S.Irreducible = Node;
  }
  for (unsigned Node : reverse(Loops.order().drop_front())) {
    State &S = Nodes[Node];
    unsigned Owner = S.Irreducible == None || S.Irreducible == Node
                         ? S.Region
                         : S.Irreducible;
    S.NextMember = std::exchange(Nodes[Owner].FirstMember, Node);
  }
}

/// Visits the ways out of \p Node, or out of the loop it heads once that is
/// solved.
template <typename VisitT>
void Solver::forEachMove(unsigned Node, VisitT Visit) const {
  const State &S = Nodes[Node];
  if (S.FirstExit != S.EndExit) {
    for (unsigned I : seq(S.FirstExit, S.EndExit))
      Visit(Exits[I].Target, Exits[I].Share);
    return;
  }
  if (Graph.degree(Node) == 0)
    Visit(End, 1.0);
  for (unsigned Edge : Graph.edges(Node))
    if (Probability[Edge] > 0)
      Visit(Graph.Target[Edge], Probability[Edge]);
}

void Solver::deliver(unsigned Region, unsigned Target, double Mass) {
  if (Target == Region || Mass == 0)
    return;
  State &To = Nodes[Target];
  if (To.Region != Region && To.Mass == 0)
    ExitTargets.push_back(Target);
  To.Mass += Mass;
}

void Solver::solveRegion(unsigned Header) {
  auto PassOn = [&](unsigned Node, double Mass) {
    forEachMove(Node, [&](unsigned Target, double Share) {
      deliver(Header, Target, product(Mass, Share));
    });
  };
  State &Head = Nodes[Header];
  PassOn(Header, 1);
  for (unsigned N = Head.FirstMember; N != None; N = Nodes[N].NextMember) {
    if (Nodes[N].Irreducible == N)
      solveIrreducible(Header, N);
    else
      PassOn(N, Nodes[N].Arrivals = std::exchange(Nodes[N].Mass, 0));
  }

  double Leaving = 0;
  for (unsigned Target : ExitTargets)
    Leaving += Nodes[Target].Mass;
  Head.Trips = Leaving == 0 ? EndlessTrips : 1 / Leaving;
  Head.FirstExit = Exits.size();
  for (unsigned Target : ExitTargets)
    Exits.push_back({Target, std::exchange(Nodes[Target].Mass, 0) / Leaving});
  if (Leaving == 0)
    Exits.push_back({End, 1});
  Head.EndExit = Exits.size();
  ExitTargets.clear();
}

// All the mass that enters an irreducible loop has arrived by the time its
// header is met.
void Solver::solveIrreducible(unsigned Region, unsigned Header) {
  SmallVector<unsigned> Members = {Header};
  for (unsigned N = Nodes[Header].FirstMember; N != None;
       N = Nodes[N].NextMember) {
    Nodes[N].Row = Members.size();
    Members.push_back(N);
  }

  SparseChain Chain(Members.size());
  for (unsigned Row : seq<unsigned>(Members.size())) {
    Chain.Inflow[Row] = std::exchange(Nodes[Members[Row]].Mass, 0);
    forEachMove(Members[Row], [&](unsigned Target, double Share) {
      if (Nodes[Target].Irreducible == Header)
        Chain.Moves.push_back({Row, Nodes[Target].Row, Share});
      else
        Chain.Leak[Row] += Share;
    });
  }

  SparseChain::Solution Solved = Chain.solve();
  deliver(Region, End, Solved.Trapped);
  for (auto [Node, Visits] : zip_equal(Members, Solved.Visits)) {
    double Mass = Nodes[Node].Arrivals = Visits;
    forEachMove(Node, [&](unsigned Target, double Share) {
      if (Nodes[Target].Irreducible != Header)
        deliver(Region, Target, product(Mass, Share));
    });
  }
}

std::vector<double> Solver::solve() {
  assignRegions();
  for (unsigned Node : reverse(Loops.order()))
    if (headsRegion(Node) || Node == Graph.Entry)
      solveRegion(Node);

  std::vector<double> Visits(Graph.size());
  Visits[Graph.Entry] = 1;
  for (unsigned Node : Loops.order().drop_front()) {
    const State &S = Nodes[Node];
    Visits[Node] = product(product(Visits[S.Region], S.Arrivals), S.Trips);
  }
  return Visits;
}

std::vector<double> rbc::solveMarkov(const FlowGraph &Graph,
                                     const LoopForest &Loops,
                                     ArrayRef<double> Probability) {
  return Solver(Graph, Loops, Probability).solve();
}

std::vector<double> OpenChain::solve() const {
  unsigned Size = Inflow.size();
  double Total = std::accumulate(Inflow.begin(), Inflow.end(), 0.0);
  if (Total == 0)
    return Inflow;

  // Close the chain with a sink and a source.
  FlowGraph Graph;
  std::vector<double> Probability;
  auto AddEdge = [&](unsigned Target, double Share) {
    if (Share <= 0)
      return;
    Graph.Target.push_back(Target);
    Probability.push_back(Share);
  };
  constexpr double RoundingError = 1e-12;
  for (const auto &From : Moves) {
    double Lost = 1;
    for (auto [Target, Share] : From) {
      AddEdge(Target, Share);
      Lost -= Share;
    }
    if (Lost > RoundingError)
      AddEdge(Size, Lost);
    Graph.finishNode();
  }
  Graph.finishNode();
  for (unsigned Node : seq(Size))
    AddEdge(Node, Inflow[Node] / Total);
  Graph.finishNode();
  Graph.Entry = Size + 1;

  std::vector<double> Flow = solveMarkov(Graph, LoopForest(Graph), Probability);
  Flow.resize(Size);
  for (double &Amount : Flow)
    Amount = product(Amount, Total);
  return Flow;
}
