#include "FlowEquations.h"

using namespace llvm;
using namespace rbc;

FlowEquations::FlowEquations(const FlowGraph &Graph)
    : Graph(Graph), Nodes(Graph.size()), Edges(Graph.Target.size()) {
  for (unsigned Node : seq(Graph.size())) {
    for (unsigned Edge : Graph.edges(Node)) {
      Edges[Edge].Source = Node;
      for (Side *S : {&Nodes[Node].Out, &Nodes[Graph.Target[Edge]].In}) {
        ++S->Unknown;
        S->Remaining ^= Edge;
        S->HasEdges = true;
      }
    }
  }
}

void FlowEquations::setEdge(unsigned Edge, double Count) {
  if (Edges[Edge].Count)
    return;
  Edges[Edge].Count = Count;
  unsigned From = Edges[Edge].Source, To = Graph.Target[Edge];
  for (Side *S : {&Nodes[From].Out, &Nodes[To].In}) {
    --S->Unknown;
    S->Remaining ^= Edge;
    S->Sum += Count;
  }
  Work.append({From, To});
}

void FlowEquations::setNode(unsigned Node, double Count) {
  if (Nodes[Node].Count)
    return;
  Nodes[Node].Count = Count;
  Work.push_back(Node);
}

void FlowEquations::deduceAt(unsigned Node) {
  NodeState &N = Nodes[Node];
  if (!N.Count && (N.In.isComplete() || N.Out.isComplete()))
    N.Count = std::max(N.In.Sum, N.Out.Sum);
  if (!N.Count)
    return;
  for (Side *S : {&N.Out, &N.In})
    if (S->Unknown == 1)
      setEdge(S->Remaining, std::max(*N.Count - S->Sum, 0.0));
  if (N.Out.Unknown > 1 && N.Out.Sum >= *N.Count)
    for (unsigned Edge : Graph.edges(Node))
      setEdge(Edge, 0);
}

// First in, first out: a count is deduced from the nearest measured ones.
void FlowEquations::propagate() {
  for (size_t Next = 0; Next < Work.size(); ++Next)
    deduceAt(Work[Next]);
  Work.clear();
}

void FlowEquations::propagate(const BitVector &Leaky) {
  for (size_t Next = 0; Next < Work.size(); ++Next)
    if (!Leaky[Work[Next]])
      deduceAt(Work[Next]);
  erase_if(Work, [&](unsigned Node) { return !Leaky[Node]; });
}
