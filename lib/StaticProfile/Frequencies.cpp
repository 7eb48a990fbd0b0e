#include "rbc/StaticProfile/Frequencies.h"
#include "BranchEstimator.h"
#include "Propagation.h"
#include "Weights.h"
#include "rbc/StaticProfile/Markov.h"

using namespace llvm;
using namespace rbc;

Frequencies::Frequencies(const BlockGraph &Graph, std::vector<double> NodeFlow,
                         std::vector<double> EdgeFlow,
                         std::vector<double> Fallback, double Calls)
    : Blocks(std::move(NodeFlow)), FirstEdge(Graph.FirstEdge),
      Probabilities(std::move(Fallback)) {
  Graph.unthread(Blocks, EdgeFlow);
  for (unsigned Node : seq(Graph.size())) {
    Blocks[Node] /= Calls;
    if (Graph.degree(Node) < 2)
      continue;
    MutableArrayRef<double> Out = Graph.slice(EdgeFlow, Node);
    if (normalize(Out))
      copy(Out, Graph.slice(Probabilities, Node).begin());
  }
}

Frequencies
rbc::propagate(const BlockGraph &Graph, const LoopForest &Loops,
               function_ref<void(unsigned, MutableArrayRef<double>)> Guess) {
  std::vector<double> Probability(Graph.Target.size(), 1.0);
  for (unsigned Node : seq(Graph.size())) {
    if (Graph.degree(Node) < 2)
      continue;
    MutableArrayRef<double> Out = Graph.slice(Probability, Node);
    if (readWeights(*Graph.terminator(Node), Out))
      normalize(Out);
    else
      Guess(Node, Out);
  }

  std::vector<double> Visits = solveMarkov(Graph, Loops, Probability);
  std::vector<double> Flow(Probability.size());
  for (unsigned Node : Loops.order())
    for (unsigned Edge : Graph.edges(Node))
      Flow[Edge] = Visits[Node] * Probability[Edge];
  return {Graph, std::move(Visits), std::move(Flow), std::move(Probability), 1};
}

Frequencies Frequencies::compute(const Function &F, const BranchModel &Model) {
  BlockGraph Graph(F, /*Thread=*/!Model.IsPlain);
  LoopForest Loops(Graph);
  BranchEstimator Estimator(Graph, Loops, Model);
  return propagate(Graph, Loops,
                   [&](unsigned Node, MutableArrayRef<double> Out) {
                     Estimator.estimate(Node, Out);
                   });
}
