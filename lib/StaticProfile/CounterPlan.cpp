// A profile has to give the calls of a function and the edges of its branches.
// To get them from few counters, in cold places:
//
//   merge into one node, "outside", the blocks where flow is not conserved
//   find the spanning tree of greatest estimated frequency
//   count each edge that is not in the tree, if a wanted count depends on it
//
// Stored profiles depend on every choice made here. A record's hash covers
// the number of its placement: 1 for blocks and 2 for edges. A better placement
// takes a new number, and the reader goes on trying these.

#include "CounterPlan.h"
#include "PlacementEstimate.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace rbc;

CounterPlan::CounterPlan(Function &F, Counting Mode, const CallFacts &Calls)
    : F(F), Mode(Mode), Facts(Calls), Graph(F, /*Thread=*/false), Loops(Graph),
      Diverts(Graph.size()), Tail(Graph.size()),
      TailEdges(Graph.Target.size()) {
  scanCalls();
  findTail();
  if (Mode == Counting::Blocks)
    planBlocks();
  else
    planEdges();
}

unsigned CounterPlan::addCounter(Instruction *At,
                                 std::optional<unsigned> Successor) {
  Counters.push_back({At, Successor});
  return Counters.size() - 1;
}

unsigned CounterPlan::countArrivals(unsigned Node) {
  return addCounter(&*terminator(Node)->getParent()->getFirstInsertionPt());
}

unsigned CounterPlan::countEdge(unsigned Node, unsigned Edge) {
  Instruction *From = terminator(Node);
  if (Graph.degree(Node) == 1)
    return Diverts[Node] ? addCounter(From) : countArrivals(Node);
  unsigned Successor = Edge - Graph.FirstEdge[Node];
  return From->getSuccessor(Successor)->getSinglePredecessor()
             ? countArrivals(Graph.Target[Edge])
             : addCounter(From, Successor);
}

void CounterPlan::scanCalls() {
  for (unsigned Node : Loops.order()) {
    unsigned SinceDiversion = None;
    for (Instruction &I : *terminator(Node)->getParent()) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      if (Facts.isCountedByCallers(Call->getCalledFunction())) {
        if (Diverts[Node] && SinceDiversion == None)
          SinceDiversion = addCounter(&I);
        Sites.push_back({Call->getCalledFunction(), Node, SinceDiversion});
      }
      if (Facts.mayDivert(I)) {
        Diverts.set(Node);
        SinceDiversion = None;
      }
    }
  }
}

void CounterPlan::findTail() {
  BitVector HasSite(Graph.size());
  for (const CallSite &Site : Sites)
    HasSite.set(Site.Node);
  for (unsigned Node : reverse(Loops.order()))
    Tail[Node] =
        !HasSite[Node] && Graph.degree(Node) < 2 &&
        all_of(Graph.successors(Node), [&](unsigned To) { return Tail[To]; });

  // `return f(x)` in an inner scope leaves through the scope's clean-up switch.
  auto Recurses = [&](const Instruction &I) {
    return isa<CallInst>(I) && Facts.isRecursive(cast<CallInst>(I));
  };
  BlockGraph Threaded(F);
  BitVector Returns(Graph.Target.size());
  for (unsigned Node : Loops.order())
    if (Graph.degree(Node) == 1 && Tail[Threaded.successors(Node)[0]] &&
        any_of(*terminator(Node)->getParent(), Recurses))
      Returns.set(Graph.FirstEdge[Node]);
  for (const BlockGraph::Shortcut &S : Threaded.shortcuts()) {
    if (Returns[S.Edge] && !HasSite[S.Node]) {
      Tail.set(S.Node);
      TailEdges.set(S.Through);
    }
  }
}

void CounterPlan::planBlocks() {
  BitVector AfterCall(Graph.size());
  Arrivals.assign(Graph.size(), None);
  Departures.assign(Graph.size(), None);
  for (unsigned Node : Loops.order()) {
    bool MayFollowTailCall = Tail[Node] && AfterCall[Node];
    if (!MayFollowTailCall)
      Arrivals[Node] = countArrivals(Node);
    if (!Diverts[Node])
      Departures[Node] = Arrivals[Node];
    else if (Graph.degree(Node) > 1 && !Facts.mayDivert(*terminator(Node)))
      Departures[Node] = addCounter(terminator(Node));
    for (unsigned Edge : Graph.edges(Node))
      if ((Graph.degree(Node) == 1 || TailEdges[Edge]) &&
          (MayFollowTailCall ||
           any_of(*terminator(Node)->getParent(), isRealCall)))
        AfterCall.set(Graph.Target[Edge]);
  }
}

void CounterPlan::makeArcs() {
  auto Merged = [&](unsigned Node) {
    bool IsEnd = Tail[Node] || Graph.degree(Node) == 0;
    return Diverts[Node] || IsEnd ? outside() : Node;
  };
  BitVector NeedsArrivals(Graph.size());
  for (const CallSite &Site : Sites)
    if (Site.Counter == None)
      NeedsArrivals.set(Site.Node);

  Arcs.assign(Graph.Target.size(), {outside(), outside()});
  for (unsigned Node : Loops.order()) {
    const Instruction *From = terminator(Node);
    SmallDenseSet<unsigned> Listed;
    for (unsigned Edge : Graph.edges(Node)) {
      unsigned To = Graph.Target[Edge];
      // A computed goto may list a label twice. The first gets the count.
      if (isa<IndirectBrInst>(From) && !Listed.insert(To).second)
        continue;
      // That a call returned is not worth a counter; that it threw costs none.
      bool IsIgnored =
          isa<InvokeInst>(From) &&
          (Edge == Graph.FirstEdge[Node] || !Facts.countsExceptions());
      bool IsChoice = Graph.degree(Node) > 1 && !IsIgnored && !TailEdges[Edge];
      Arcs[Edge] = {Merged(Node), Merged(To), IsChoice || NeedsArrivals[To]};
    }
  }
  Arcs.push_back({outside(), Merged(Graph.Entry), /*IsWanted=*/true});
}

void CounterPlan::planEdges() {
  makeArcs();
  Frequencies Estimate = frozen::estimate(F);
  SmallVector<std::pair<double, Arc *>> ByCost;
  for (unsigned Node : Loops.order()) {
    const BasicBlock &BB = *terminator(Node)->getParent();
    for (auto [I, Edge] : enumerate(Graph.edges(Node))) {
      // A counter on a critical edge also costs a jump.
      bool IsCritical =
          Graph.degree(Node) > 1 &&
          !BB.getTerminator()->getSuccessor(I)->getSinglePredecessor();
      ByCost.push_back(
          {Estimate.edge(BB, I) * (IsCritical ? 1.5 : 1), &Arcs[Edge]});
    }
  }
  bool CountsEntry = !Facts.isCountedByCallers(&F);
  if (CountsEntry)
    ByCost.push_back({1, &Arcs.back()});
  stable_sort(ByCost, [](auto &A, auto &B) { return A.first > B.first; });

  // The ends of an unwanted tree edge are merged too. What then leads from a
  // node to itself matters to no other count.
  IntEqClasses Connected(outside() + 1), Same(outside() + 1);
  for (Arc *A : make_second_range(ByCost)) {
    A->IsInTree = Connected.findLeader(A->From) != Connected.findLeader(A->To);
    Connected.join(A->From, A->To);
    if (A->IsInTree && !A->IsWanted)
      Same.join(A->From, A->To);
  }
  Same.compress();
  for (Arc &A : Arcs) {
    A.From = Same[A.From];
    A.To = Same[A.To];
  }

  auto NeedsCounter = [](const Arc &A) {
    return !A.IsInTree && (A.IsWanted || A.From != A.To);
  };
  if (CountsEntry && NeedsCounter(Arcs.back()))
    Arcs.back().Counter = countArrivals(Graph.Entry);
  for (unsigned Node : Loops.order())
    for (unsigned Edge : Graph.edges(Node))
      if (NeedsCounter(Arcs[Edge]))
        Arcs[Edge].Counter = countEdge(Node, Edge);
}

std::string CounterPlan::recordName() const {
  return (RecordPrefix + getIRPGOFuncName(F)).str();
}

uint64_t CounterPlan::hash() const {
  // Block numbers depend on how the function was built or read; order does not.
  std::vector<unsigned> Position(Graph.size());
  for (auto [Index, Node] : enumerate(Loops.order()))
    Position[Node] = Index;

  SmallString<256> Text;
  raw_svector_ostream OS(Text);
  OS << (Mode == Counting::Blocks ? 1 : 2) << ' ' << Counters.size();
  for (unsigned Node : Loops.order()) {
    OS << (Diverts[Node] ? '!' : ';') << (Tail[Node] ? '$' : ' ');
    for (unsigned To : Graph.successors(Node))
      OS << Position[To] << ' ';
  }
  for (const Counter &C : Counters)
    OS << '@' << Position[C.At->getParent()->getNumber()] << ' '
       << C.Successor.value_or(None) << (C.At->isTerminator() ? '.' : ' ');
  for (const CallSite &Site : Sites)
    OS << '>' << Site.Callee->getName() << ' ' << Position[Site.Node] << ' '
       << Site.Counter;
  uint64_t Hash = xxh3_64bits(Text);
  if (Facts.isCountedByCallers(&F))
    for (const User *Call : F.users())
      Hash += xxh3_64bits(cast<CallBase>(Call)->getFunction()->getName());
  return Hash & NamedInstrProfRecord::FUNC_HASH_MASK;
}
