// Dempster-Shafer's rule, p = p1 * p2 / (p1 * p2 + (1 - p1) * (1 - p2)), is a
// product of odds. In that form it also serves branches with many successors:
//
//   weight of each successor = 1
//   for each heuristic, for each successor that it marks: weight *= p / (1 - p)
//   with two successors, decision trees correct the ratio of the weights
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
  static constexpr StringRef Names[] = {
#define HEURISTIC(Id, Name, Start, Probability) Name,
#include "Heuristics.def"
  };
  static_assert(std::size(Names) <= 64, "BlockTraits has a bit for each");
  return to_underlying(H) < std::size(Names) ? Names[to_underlying(H)]
                                             : StringRef();
}

/// p / (1 - p), and 1 for a feature.
static double oddsOf(Heuristic H) {
  static constexpr double Odds[] = {
#define HEURISTIC(Id, Name, Start, P) (P) / (1 - (P)),
#include "Heuristics.def"
#define FEATURE(Id) 1,
#include "Features.def"
  };
  return Odds[to_underlying(H)];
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

void BranchEstimator::computeTraits() {
  if (Blocks.empty())
    Blocks = findTraits(Graph, Loops);
}

void BranchEstimator::markSuccessor(unsigned Node, unsigned Successor,
                                    BranchEvidence &Result) const {
  constexpr uint64_t Destinations =
      BlockTraits::bit(Heuristic::NoReturn) |
      BlockTraits::bit(Heuristic::ColdCall) |
      BlockTraits::bit(Heuristic::Return) |
      BlockTraits::bit(Heuristic::ReturnsZero) |
      BlockTraits::bit(Heuristic::ReturnsNegative) |
      BlockTraits::bit(Heuristic::ReturnsConstant);
  unsigned To = Graph.successors(Node)[Successor];
  uint64_t Marks =
      Blocks[To].Marks & (Blocks[To].IsJoin ? Destinations : ~uint64_t(0));
  unsigned Loop = Loops.innermost(Node);
  if (Loop != LoopForest::None && !Loops.contains(Loop, To))
    Result.add(Heuristic::LoopExit, Successor);
  for (; Marks; Marks &= Marks - 1)
    Result.add(Heuristic(countr_zero(Marks)), Successor);
}

/// Which statement of the source a two-way branch seems to come from.
void BranchEstimator::markShape(unsigned Node, BranchEvidence &Result) const {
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
  else if (!Result.Marks.empty()) // Order alone is no evidence.
    Result.add(Heuristic::First, Then);
}

/// Returns whether one heuristic or a trip count decides the branch.
bool BranchEstimator::markDecisive(unsigned Node, const Condition &Test,
                                   BranchEvidence &Result) const {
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
  return !Result.Marks.empty();
}

void BranchEstimator::addFlowFeatures(unsigned Node,
                                      BranchEvidence &Result) const {
  using H = Heuristic;
  constexpr unsigned MaxSmallFunction = 6;
  ArrayRef<unsigned> Next = Graph.successors(Node);
  unsigned Before =
      Blocks[Node].IsJoin ? LoopForest::None : Blocks[Node].Predecessor;
  bool IsAfterTest = Before != LoopForest::None && Graph.degree(Before) == 2 &&
                     isa<BranchInst>(Graph.terminator(Before));
  auto CodeOf = [&](unsigned Successor) {
    const BlockTraits &To = Blocks[Next[Successor]];
    return To.IsJoin ? Contents() : To.Exclusive;
  };
  for (unsigned Successor : {0, 1}) {
    Contents Code = CodeOf(Successor);
    Result.add(H::Over3, Successor, Code.Size > 3);
    Result.add(H::Over10, Successor, Code.Size > 10);
    Result.add(H::Over40, Successor, Code.Size > 40);
    Result.add(H::HasLoop, Successor, Code.HasLoop);
    Result.add(H::HasCall, Successor, Code.HasCall);
    Result.add(H::HasReturn, Successor, Code.HasReturn);
    Result.add(H::HasDeadEnd, Successor, Code.HasDeadEnd);
    Result.add(H::HasRecursion, Successor, Code.HasRecursion);
    Result.add(H::HasFloats, Successor, Code.HasFloats);
    Result.add(H::Larger, Successor, Code.Size > 2 * CodeOf(!Successor).Size);
    Result.add(H::Join, Successor, Blocks[Next[Successor]].IsJoin);
    Result.add(H::SharedWithEarlier, Successor,
               IsAfterTest &&
                   is_contained(Graph.successors(Before), Next[Successor]));
  }
  unsigned Loop = Loops.innermost(Node);
  Result.addToBoth(H::InLoop, Loop != LoopForest::None);
  Result.addToBoth(H::InNestedLoop, Loop != LoopForest::None &&
                                        Loops.parent(Loop) != LoopForest::None);
  Result.addToBoth(H::AtEntry, Node == Graph.Entry);
  Result.addToBoth(H::AfterTest, IsAfterTest);
  Result.addToBoth(H::AfterTrue,
                   IsAfterTest && Graph.successors(Before)[0] == Node);
  Result.addToBoth(H::InSmallFunction,
                   Loops.order().size() <= MaxSmallFunction);
  Result.addToBoth(
      H::InPredicate,
      Graph.terminator(Node)->getFunction()->getReturnType()->isIntegerTy(1));
}

void BranchEstimator::markBranch(unsigned Node, BranchEvidence &Result) {
  const auto &Branch = cast<BranchInst>(*Graph.terminator(Node));
  Condition Test(Branch);
  if (markDecisive(Node, Test, Result))
    return;
  computeTraits();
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
  markCondition(Test, Result);
  markShape(Node, Result);
  for (unsigned Successor : {0, 1}) {
    if (!Blocks[Next[Successor]].IsJoin &&
        usesCompared(Test, *Branch.getSuccessor(Successor)))
      Result.add(Heuristic::Guard, Successor);
    markSuccessor(Node, Successor, Result);
  }
  // The trees need a condition to look at, and must not make a dead end likely.
  Result.HasFeatures = !isa<Argument, PHINode>(Test.Tested) &&
                       none_of(Result.Marks, [](BranchEvidence::Mark M) {
                         return M.By == Heuristic::NoReturn ||
                                M.By == Heuristic::ColdCall ||
                                M.By == Heuristic::NotANumber;
                       });
  if (Result.HasFeatures) {
    addConditionFeatures(Test, Branch, Result);
    addFlowFeatures(Node, Result);
  }
}

BranchEvidence BranchEstimator::gatherEvidence(unsigned Node) {
  BranchEvidence Result;
  const Instruction *Terminator = Graph.terminator(Node);
  if (Model.IsPlain) {
    if (std::optional<unsigned> BackEdge = innermostBackEdge(Node))
      Result.add(Heuristic::LoopBranch, *BackEdge);
  } else if (isa<InvokeInst>(Terminator)) {
    Result.add(Heuristic::Unwind, 1);
  } else if (isa<BranchInst>(Terminator)) {
    markBranch(Node, Result);
  } else {
    computeTraits();
    if (isa<SwitchInst>(Terminator))
      Result.add(Heuristic::Default, 0);
    for (unsigned Successor : seq(Graph.degree(Node)))
      markSuccessor(Node, Successor, Result);
  }
  return Result;
}

void BranchEstimator::estimate(unsigned Node,
                               MutableArrayRef<double> Probabilities) {
  fill(Probabilities, 1.0);
  BranchEvidence Result = gatherEvidence(Node);
  if (Result.Trips)
    Probabilities[Result.Stay] = std::max(*Result.Trips, MinTrips);
  for (auto [By, Successor] : Result.Marks)
    Probabilities[Successor] *= oddsOf(By);
  if (Result.HasFeatures)
    Probabilities[0] *= oddsFromTrees(Result);
  // The paper's back edge gets its share however many other edges there are.
  if (Model.IsPlain && !Result.Marks.empty())
    Probabilities[Result.Marks[0].Successor] *= Probabilities.size() - 1;
  normalize(Probabilities);
}
