// Dempster-Shafer's rule, p = p1 * p2 / (p1 * p2 + (1 - p1) * (1 - p2)), is a
// product of odds. In that form it also serves branches with many successors:
//
//   weight of each successor = 1
//   for each heuristic, for each successor that it marks: weight *= p / (1 - p)
//   probability = weight / sum of the weights

#include "BranchEstimator.h"
#include "Condition.h"
#include "Weights.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

/// A trip count is a guess, so even 0 must leave the body some frequency.
constexpr double MinTrips = 0.01;

StringRef rbc::heuristicName(Heuristic H) {
  static constexpr StringLiteral Names[] = {
#define HEURISTIC(Id, Name, Start, Probability) Name,
#include "rbc/StaticProfile/Heuristics.def"
  };
  static_assert(std::size(Names) <= 64, "BlockTraits has a bit for each");
  return Names[to_underlying(H)];
}

ArrayRef<double> rbc::defaultOdds() {
  static constexpr double Odds[] = {
#define HEURISTIC(Id, Name, Start, P) (P) / (1 - (P)),
#include "rbc/StaticProfile/Heuristics.def"
  };
  return Odds;
}

std::optional<unsigned>
BranchEstimator::innermostBackEdge(unsigned Node) const {
  ArrayRef<unsigned> Next = Graph.successors(Node);
  std::optional<unsigned> Best;
  for (unsigned I : seq<unsigned>(Next.size()))
    if (isBackEdge(Node, Next[I]) &&
        (!Best || Loops.contains(Next[*Best], Next[I])))
      Best = I;
  return Best;
}

void BranchEstimator::needTraits() {
  if (Blocks.empty())
    Blocks = findTraits(Graph, Loops);
}

void BranchEstimator::pollSuccessor(unsigned Node, unsigned Successor,
                                    Ballot &Result) const {
  constexpr uint64_t Fates = BlockTraits::bit(Heuristic::NoReturn) |
                             BlockTraits::bit(Heuristic::ColdCall) |
                             BlockTraits::bit(Heuristic::Return) |
                             BlockTraits::bit(Heuristic::ReturnsZero) |
                             BlockTraits::bit(Heuristic::ReturnsNegative) |
                             BlockTraits::bit(Heuristic::ReturnsConstant);
  unsigned To = Graph.successors(Node)[Successor];
  uint64_t Marks =
      Blocks[To].Marks & (Blocks[To].IsJoin ? Fates : ~uint64_t(0));
  unsigned Loop = Loops.innermost(Node);
  if (Loop != LoopForest::None && !Loops.contains(Loop, To))
    Result.add(Heuristic::LoopExit, Successor);
  for (; Marks; Marks &= Marks - 1)
    Result.add(Heuristic(countr_zero(Marks)), Successor);
}

/// Which statement of the source a two-way branch seems to come from.
void BranchEstimator::pollShape(unsigned Node, Ballot &Result) const {
  ArrayRef<unsigned> Next = Graph.successors(Node);
  if (Blocks[Next[0]].IsJoin != Blocks[Next[1]].IsJoin) {
    unsigned Own = Blocks[Next[0]].IsJoin;
    bool SharesOutcome = Graph.degree(Next[Own]) == 2 &&
                         is_contained(Graph.successors(Next[Own]), Next[!Own]);
    Result.add(SharesOutcome ? Heuristic::NextTest : Heuristic::Then, Own);
    return;
  }
  const Instruction *Branch = Graph.terminator(Node);
  unsigned Then = Branch->getSuccessor(1) == Branch->getParent()->getNextNode();
  auto Leaves = [&](unsigned To) {
    return Blocks[To].has(Heuristic::Return) ||
           Blocks[To].has(Heuristic::Continue) ||
           (Graph.degree(To) == 1 &&
            Loops.innermost(To) != Loops.innermost(Node));
  };
  if (Leaves(Next[Then]) && !Leaves(Next[!Then]))
    Result.add(Heuristic::EarlyOut, Then);
  else if (!Result.Votes.empty()) // Order alone is no evidence.
    Result.add(Heuristic::First, Then);
}

/// Returns whether one vote or a trip count decides the branch.
bool BranchEstimator::pollDecisive(unsigned Node, const Condition &Test,
                                   Ballot &Result) const {
  ArrayRef<unsigned> Next = Graph.successors(Node);
  if (unsigned Loop = Loops.innermost(Node);
      Loop != LoopForest::None &&
      Loops.contains(Loop, Next[0]) != Loops.contains(Loop, Next[1])) {
    Result.Stay = Loops.contains(Loop, Next[1]);
    Result.Trips = constantTrips(Test, Result.Stay,
                                 *Graph.terminator(Loop)->getParent(), Loops);
    if (Result.Trips)
      return true;
  }
  std::optional<unsigned> BackEdge = innermostBackEdge(Node);
  if (std::optional<bool> Value = Test.constantValue())
    Result.add(Heuristic::Constant, Test.successorIf(*Value));
  else if (Test.Expected)
    Result.add(Heuristic::Expected, *Test.Expected);
  else if (BackEdge && !Loops.contains(Next[*BackEdge], Next[!*BackEdge]))
    Result.add(Heuristic::LoopBranch, *BackEdge);
  return !Result.Votes.empty();
}

void BranchEstimator::pollBranch(unsigned Node, Ballot &Result) {
  const auto &Branch = cast<BranchInst>(*Graph.terminator(Node));
  Condition Test(Branch);
  if (pollDecisive(Node, Test, Result))
    return;
  needTraits();
  ArrayRef<unsigned> Next = Graph.successors(Node);
  unsigned Loop = Loops.innermost(Node);
  // Clang joins the parts of `while (a && b)` with a phi.
  bool IsLoopTest = Node == Loop || (Loop != LoopForest::None &&
                                     isa<PHINode>(Branch.getCondition()));
  for (unsigned Successor : {0, 1}) {
    if (IsLoopTest && !Loops.contains(Loop, Next[Successor])) {
      // Every loop ends, and what comes after it says little about when.
      Result.add(Heuristic::LoopEnd, Successor);
      return;
    }
  }
  pollCondition(Test, Result);
  pollShape(Node, Result);
  for (unsigned Successor : {0, 1}) {
    if (!Blocks[Next[Successor]].IsJoin &&
        usesCompared(Test, *Branch.getSuccessor(Successor)))
      Result.add(Heuristic::Guard, Successor);
    pollSuccessor(Node, Successor, Result);
  }
}

Ballot BranchEstimator::poll(unsigned Node) {
  Ballot Result;
  const Instruction *Terminator = Graph.terminator(Node);
  if (Model.IsPlain) {
    if (std::optional<unsigned> BackEdge = innermostBackEdge(Node))
      Result.add(Heuristic::LoopBranch, *BackEdge);
  } else if (isa<InvokeInst>(Terminator)) {
    Result.add(Heuristic::Unwind, 1);
  } else if (isa<BranchInst>(Terminator)) {
    pollBranch(Node, Result);
  } else {
    needTraits();
    if (isa<SwitchInst>(Terminator))
      Result.add(Heuristic::Default, 0);
    for (unsigned Successor : seq(Graph.degree(Node)))
      pollSuccessor(Node, Successor, Result);
  }
  return Result;
}

void BranchEstimator::estimate(unsigned Node,
                               MutableArrayRef<double> Probabilities) {
  fill(Probabilities, 1.0);
  Ballot Result = poll(Node);
  if (Result.Trips)
    Probabilities[Result.Stay] = std::max(*Result.Trips, MinTrips);
  for (auto [By, Successor] : Result.Votes)
    Probabilities[Successor] *= Model.Odds[to_underlying(By)];
  // The paper's back edge gets its share however many other edges there are.
  if (Model.IsPlain && !Result.Votes.empty())
    Probabilities[Result.Votes[0].Successor] *= Probabilities.size() - 1;
  normalize(Probabilities);
}
