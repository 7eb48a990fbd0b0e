// Probabilities cannot describe a loop that is left by exit(), a body that was
// entered before counting began, or a computed goto without weights. Counts
// can:
//
//   take each measured weight as the count of its edge
//   deduce what flow conservation allows
//   take a block's count from a callee that only it calls; deduce again
//   infer the targets of computed gotos; deduce again
//   spread the remaining flow by the static estimate

#include "CountInference.h"
#include "BranchEstimator.h"
#include "FlowEquations.h"
#include "Weights.h"
#include "rbc/StaticProfile/Markov.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

/// A branch whose counts pass 2^32 has them divided until the largest fits,
/// which leaves it above this.
constexpr double ScaledWeight = 1U << 31;

namespace {

class Inference {
public:
  Inference(const Function &F, const CountSource &Source)
      : F(F), Source(Source), Graph(F), Loops(Graph), Estimator(Graph, Loops),
        Flow(Graph), Measured(Graph.size()), Probability(Graph.Target.size()) {}

  std::optional<Frequencies> run();

private:
  void readCounts();
  void readCounts(unsigned Node, double Bias);
  BitVector blocksWithCalls() const;
  void useCallees();
  bool leadsToUnweightedBranch(unsigned Node) const;
  void inferComputedGotos();
  void guessShares(unsigned Node);
  void spreadRemainder();
  bool gainsFlow() const;
  void undoScaling();

  const Function &F;
  const CountSource &Source;
  BlockGraph Graph;
  LoopForest Loops;
  BranchEstimator Estimator;
  FlowEquations Flow;
  BitVector Measured;
  SmallVector<unsigned> UnreliableZeros;
  bool IsScaled = false, HasComputedGoto = false, ReturnsTwice = false;
  std::vector<double> Probability, NodeCounts, EdgeCounts;
};

} // namespace

void Inference::readCounts(unsigned Node, double Bias) {
  const Instruction &Terminator = *Graph.terminator(Node);
  SmallVector<double> Weights(Graph.degree(Node));
  if (!hasMeasuredWeights(Terminator) || !readWeights(Terminator, Weights))
    return;
  bool Scaled = *max_element(Weights) >= ScaledWeight;
  if (Scaled && Source.TotalCount < ScaledWeight / 2) {
    // Clang subtracts counters, and racing threads can make the result wrap.
    if (Source.IsFrontEnd)
      return;
    Scaled = false;
  }
  IsScaled |= Scaled;
  Measured.set(Node);
  unsigned Loop = Loops.innermost(Node);
  for (auto [Edge, Weight] : zip_equal(Graph.edges(Node), Weights)) {
    // Scaling rounds the one exit from a very long loop down to nothing.
    bool MayHideExit = Scaled && Loop != LoopForest::None &&
                       !Loops.contains(Loop, Graph.Target[Edge]);
    // A switch with no `default:` has no counter for the values that it skips.
    if (Source.IsFrontEnd && isa<SwitchInst>(Terminator) &&
        Edge == Graph.FirstEdge[Node] && Weight == 1)
      UnreliableZeros.push_back(Edge);
    else
      Flow.setEdge(Edge, std::max(Weight - Bias, MayHideExit ? 0.5 : 0.0));
  }
}

void Inference::readCounts() {
  // After setjmp, clang's differences of counters can be 0 for code that ran.
  double Bias = Source.IsFrontEnd && !ReturnsTwice;
  for (unsigned Node : Loops.order())
    if (Graph.degree(Node) > 1)
      readCounts(Node, Bias);
  Flow.setNode(Graph.Entry, std::max(Source.Calls, Flow.outflow(Graph.Entry)));
  for (unsigned Node : seq(Graph.size()))
    if (!Loops.isReachable(Node))
      Flow.setNode(Node, 0);
}

BitVector Inference::blocksWithCalls() const {
  BitVector Result(Graph.size());
  for (const BasicBlock &BB : F)
    Result[BB.getNumber()] = any_of(BB, isRealCall);
  return Result;
}

/// The count of \p BB, if it follows from the entry count of a callee.
static std::optional<double> countFromCallee(const BasicBlock &BB) {
  for (const Instruction &I : BB) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || !Callee->hasLocalLinkage())
      continue;
    std::optional<Function::ProfileCount> Calls = Callee->getEntryCount();
    if (Calls && Callee->hasOneUse())
      return Calls->getCount();
  }
  return std::nullopt;
}

void Inference::useCallees() {
  BitVector Open(Graph.size(), true);
  for (const BlockGraph::Shortcut &S : Graph.shortcuts())
    Open.reset(S.Node); // Part of its flow goes around it.
  for (unsigned Node : Open.set_bits())
    if (!Flow.node(Node))
      if (auto Count = countFromCallee(*Graph.terminator(Node)->getParent()))
        Flow.setNode(Node, *Count);
}

/// Clang gives weights to each `if`, loop and `switch` that ran.
bool Inference::leadsToUnweightedBranch(unsigned Node) const {
  constexpr unsigned MaxSteps = 16;
  for (unsigned Step = 0; Step < MaxSteps && Graph.degree(Node) == 1; ++Step)
    Node = Graph.successors(Node)[0];
  return Graph.degree(Node) > 1 && !Measured[Node] &&
         isa<BranchInst, SwitchInst>(Graph.terminator(Node));
}

void Inference::inferComputedGotos() {
  for (unsigned Node : Loops.order()) {
    if (!isa<IndirectBrInst>(Graph.terminator(Node)))
      continue;
    HasComputedGoto = true;
    for (unsigned Edge : Graph.edges(Node))
      if (leadsToUnweightedBranch(Graph.Target[Edge]))
        Flow.setEdge(Edge, 0);
    Flow.propagate();
    if (Flow.node(Node) || Flow.inflow(Node) + Flow.outflow(Node) == 0)
      continue;
    // Nothing measures a handler without branches, and it may be the hottest
    // code in the program.
    double Guess = std::max(Flow.outflow(Node), Source.LargestCount);
    for (unsigned Edge : Graph.edges(Node))
      if (Loops.innermost(Graph.Target[Edge]) != LoopForest::None)
        Flow.setEdge(Edge, Guess / Graph.degree(Node));
    Flow.propagate();
  }
}

void Inference::guessShares(unsigned Node) {
  MutableArrayRef<double> Shares = Graph.slice(Probability, Node);
  const Instruction &Terminator = *Graph.terminator(Node);
  if (Shares.size() == 1 || isa<InvokeInst>(Terminator))
    Shares[0] = 1;
  else if (hasMeasuredWeights(Terminator) || !readWeights(Terminator, Shares))
    Estimator.estimate(Node, Shares);
  // Of a known count, only what the known edges leave over is shared out.
  if (Flow.node(Node))
    for (unsigned Edge : Graph.edges(Node))
      if (Flow.edge(Edge))
        Probability[Edge] = 0;
  normalize(Shares);
}

void Inference::spreadRemainder() {
  OpenChain Chain(Graph.size());
  for (unsigned Node : Loops.order()) {
    std::optional<double> Known = Flow.node(Node);
    auto Unknown = make_filter_range(
        Graph.edges(Node), [&](unsigned Edge) { return !Flow.edge(Edge); });
    if (!Known)
      Chain.feed(Node, Flow.inflow(Node));
    if (Unknown.empty())
      continue;
    if (Known)
      Chain.feed(Node, std::max(*Known - Flow.outflow(Node), 0.0));
    guessShares(Node);
    for (unsigned Edge : Unknown)
      if (!Flow.node(Graph.Target[Edge]))
        Chain.connect(Node, Graph.Target[Edge], Probability[Edge]);
  }

  std::vector<double> Spread = Chain.solve();
  NodeCounts.resize(Graph.size());
  EdgeCounts.resize(Graph.Target.size());
  for (unsigned Node : Loops.order()) {
    double Out = 0;
    for (unsigned Edge : Graph.edges(Node))
      Out += EdgeCounts[Edge] =
          Flow.edge(Edge).value_or(Spread[Node] * Probability[Edge]);
    NodeCounts[Node] = std::max(Flow.node(Node).value_or(Spread[Node]), Out);
  }
}

/// Whether much more leaves some branches than reaches them, for no reason.
bool Inference::gainsFlow() const {
  if (Source.Calls == 0 || IsScaled || HasComputedGoto || ReturnsTwice ||
      (Source.IsFrontEnd && F.hasPersonalityFn()))
    return false;
  std::vector<double> Inflow(Graph.size());
  Inflow[Graph.Entry] = Source.Calls;
  for (auto [To, Count] : zip_equal(Graph.Target, EdgeCounts))
    Inflow[To] += Count;
  double Gain = 0, Total = 0;
  for (unsigned Node : Loops.order()) {
    Gain += std::max(NodeCounts[Node] - Inflow[Node], 0.0);
    Total += Measured[Node] ? NodeCounts[Node] : 0;
  }
  constexpr double Tolerance = 0.05;
  return Gain > Tolerance * Total + 1;
}

/// Scaled weights are too low as counts, but still right as ratios.
void Inference::undoScaling() {
  std::vector<double> Visits = solveMarkov(Graph, Loops, Probability);
  for (unsigned Node : Loops.order()) {
    NodeCounts[Node] = std::max(NodeCounts[Node], Source.Calls * Visits[Node]);
    for (unsigned Edge : Graph.edges(Node))
      EdgeCounts[Edge] = NodeCounts[Node] * Probability[Edge];
  }
}

std::optional<Frequencies> Inference::run() {
  ReturnsTwice = F.callsFunctionThatReturnsTwice();
  readCounts();
  // Exact counts can show that a call did not return; clang's never do.
  if (!Source.IsFrontEnd)
    Flow.propagate(/*Leaky=*/blocksWithCalls());
  Flow.propagate();
  if (Source.IsFrontEnd) {
    useCallees();
    Flow.propagate();
    for (unsigned Edge : UnreliableZeros) {
      Flow.setEdge(Edge, 0);
      Flow.propagate();
    }
    inferComputedGotos();
  }
  spreadRemainder();
  if (gainsFlow())
    return std::nullopt;

  Probability = EdgeCounts;
  for (unsigned Node : seq(Graph.size()))
    if (MutableArrayRef<double> Out = Graph.slice(Probability, Node);
        !normalize(Out))
      fill(Out, 1.0 / Out.size());
  if (IsScaled)
    undoScaling();
  double Calls = std::max(Source.Calls, 1.0);
  return Frequencies(Graph, std::move(NodeCounts), std::move(EdgeCounts),
                     std::move(Probability), Calls);
}

std::optional<Frequencies> rbc::inferCounts(const Function &F,
                                            const CountSource &Source) {
  return Inference(F, Source).run();
}
