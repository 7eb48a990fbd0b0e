// From the values of a function's counters to the counts of all its edges.

#include "CounterPlan.h"
#include "FlowEquations.h"
#include "rbc/StaticProfile/Counting.h"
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

void rbc::deduceFlows(MutableArrayRef<FlowArc> Arcs) {
  std::vector<SmallVector<FlowArc *, 2>> ArcsFrom;
  for (FlowArc &A : Arcs) {
    ArcsFrom.resize(std::max<size_t>({ArcsFrom.size(), A.From + 1, A.To + 1}));
    // A loop on one node has no part in the others' counts.
    if (A.From != A.To)
      ArcsFrom[A.From].push_back(&A);
  }
  FlowGraph Graph;
  std::vector<FlowArc *> ByEdge;
  for (ArrayRef<FlowArc *> Out : ArcsFrom) {
    for (FlowArc *A : Out) {
      ByEdge.push_back(A);
      Graph.Target.push_back(A->To);
    }
    Graph.finishNode();
  }

  FlowEquations Flow(Graph);
  for (auto [Edge, A] : enumerate(ByEdge))
    if (A->Count)
      Flow.setEdge(Edge, *A->Count);
  Flow.propagate();
  for (auto [Edge, A] : enumerate(ByEdge))
    A->Count = Flow.edge(Edge);
}

void CounterPlan::recoverFromEdges(ArrayRef<uint64_t> Values,
                                   Counts &Result) const {
  std::vector<FlowArc> Exact;
  for (const Arc &A : Arcs) {
    Exact.push_back({A.From, A.To, std::nullopt});
    if (A.Counter != None)
      Exact.back().Count = Values[A.Counter];
  }
  if (Facts.isCountedByCallers(&F))
    Exact.back().Count = Result.Calls;
  deduceFlows(Exact);
  Result.Calls = Exact.back().Count.value_or(0);

  // The edges that were not wanted follow if calls are taken to return.
  FlowEquations Flow(Graph);
  Flow.setNode(Graph.Entry, Result.Calls);
  for (unsigned Node : seq(Graph.size())) {
    for (unsigned Edge : Graph.edges(Node)) {
      if (const Arc &A = Arcs[Edge]; A.From != A.To || A.IsWanted)
        Flow.setEdge(Edge, Exact[Edge].Count.value_or(0));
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
