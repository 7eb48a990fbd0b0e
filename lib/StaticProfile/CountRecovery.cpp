// From the values of a function's counters to the counts of all its edges.

#include "CounterPlan.h"
#include "FlowEquations.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

/// Gives each edge that is still open an even share of what its source has
/// left.
static std::vector<double> shareRemainder(const FlowGraph &Graph,
                                          FlowEquations &Flow) {
  Flow.propagate();
  std::vector<double> Counts;
  for (unsigned Node : seq(Graph.size())) {
    unsigned Open =
        count_if(Graph.edges(Node), [&](unsigned E) { return !Flow.edge(E); });
    for (unsigned Edge : Graph.edges(Node)) {
      if (!Flow.edge(Edge)) {
        unsigned To = Graph.Target[Edge];
        double Share =
            (Flow.node(Node).value_or(0) - Flow.outflow(Node)) / Open--;
        if (std::optional<double> Room = Flow.node(To))
          Share = std::min(Share, *Room - Flow.inflow(To));
        Flow.setEdge(Edge, std::max(Share, 0.0));
        Flow.propagate();
      }
      Counts.push_back(*Flow.edge(Edge));
    }
  }
  return Counts;
}

void CounterPlan::recoverFromBlocks(ArrayRef<uint64_t> Values,
                                    Counts &Result) const {
  // A block's arrivals and departures can differ, so each is a node of its own.
  FlowGraph Halves = Graph;
  for (unsigned &To : Halves.Target)
    To += Graph.size();
  Halves.FirstEdge.resize(2 * Graph.size() + 1, Graph.Target.size());

  FlowEquations Flow(Halves);
  for (unsigned Node : seq(Graph.size())) {
    if (Arrivals[Node] != None)
      Flow.setNode(Graph.size() + Node, Values[Arrivals[Node]]);
    if (Departures[Node] != None)
      Flow.setNode(Node, Values[Departures[Node]]);
    else if (!Loops.isReachable(Node))
      Flow.setNode(Node, 0);
  }
  Flow.propagate();
  // Failing that, take it that calls return.
  for (unsigned Node : Loops.order()) {
    if (std::optional<double> Arrived = Flow.node(Graph.size() + Node)) {
      Flow.setNode(Node, *Arrived);
      Flow.propagate();
    }
  }
  Result.Calls = Values[Arrivals[Graph.Entry]];
  Result.Edges = shareRemainder(Halves, Flow);
}

void CounterPlan::recoverFromEdges(ArrayRef<uint64_t> Values,
                                   Counts &Result) const {
  std::vector<SmallVector<unsigned, 2>> ArcsFrom(outside() + 1);
  for (auto [Index, A] : enumerate(Arcs))
    if (A.From != A.To || A.IsWanted)
      ArcsFrom[A.From].push_back(Index);
  FlowGraph Merged;
  std::vector<unsigned> EdgeOfArc(Arcs.size(), None);
  for (ArrayRef<unsigned> Out : ArcsFrom) {
    for (unsigned Index : Out) {
      EdgeOfArc[Index] = Merged.Target.size();
      Merged.Target.push_back(Arcs[Index].To);
    }
    Merged.finishNode();
  }

  FlowEquations Exact(Merged);
  for (auto [A, Edge] : zip_equal(Arcs, EdgeOfArc))
    if (A.Counter != None)
      Exact.setEdge(Edge, Values[A.Counter]);
  if (Facts.isCountedByCallers(&F))
    Exact.setEdge(EdgeOfArc.back(), Result.Calls);
  Exact.propagate();
  Result.Calls = Exact.edge(EdgeOfArc.back()).value_or(0);

  // The edges that were not wanted follow if calls are taken to return.
  FlowEquations Flow(Graph);
  Flow.setNode(Graph.Entry, Result.Calls);
  for (unsigned Node : seq(Graph.size())) {
    for (unsigned Edge : Graph.edges(Node)) {
      if (EdgeOfArc[Edge] != None)
        Flow.setEdge(Edge, Exact.edge(EdgeOfArc[Edge]).value_or(0));
      else if (!Loops.isReachable(Node) ||
               isa<IndirectBrInst>(terminator(Node)))
        Flow.setEdge(Edge, 0);
    }
  }
  Result.Edges = shareRemainder(Graph, Flow);
}

CounterPlan::Counts CounterPlan::recover(ArrayRef<uint64_t> Values,
                                         double Calls) const {
  Counts Result;
  Result.Calls = Calls;
  if (Mode == Counting::Blocks)
    recoverFromBlocks(Values, Result);
  else
    recoverFromEdges(Values, Result);

  std::vector<double> Runs(Graph.size());
  Runs[Graph.Entry] = Result.Calls;
  for (auto [To, Count] : zip_equal(Graph.Target, Result.Edges))
    Runs[To] += Count;
  for (const CallSite &Site : Sites)
    Result.Callees.push_back({Site.Callee, Site.Counter == None
                                               ? Runs[Site.Node]
                                               : Values[Site.Counter]});
  return Result;
}
