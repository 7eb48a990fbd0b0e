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

StringRef rbc::heuristicName(Heuristic H) {
  static constexpr StringLiteral Names[] = {
#define HEURISTIC(Id, Name, Probability) Name,
#include "rbc/StaticProfile/Heuristics.def"
  };
  return Names[to_underlying(H)];
}

static double odds(Heuristic H) {
  static constexpr double Odds[] = {
#define HEURISTIC(Id, Name, Probability) (Probability) / (1 - (Probability)),
#include "rbc/StaticProfile/Heuristics.def"
  };
  return Odds[to_underlying(H)];
}

void BranchEstimator::findTraits() {
  Blocks.resize(Graph.size());
  for (unsigned Node : reverse(Loops.order())) {
    Traits &T = Blocks[Node];
    const Instruction *Terminator = Graph.terminator(Node);
    for (const Instruction &I : *Terminator->getParent()) {
      T.Stores |= isa<StoreInst>(I);
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && !isa<IntrinsicInst>(Call)) {
        T.Calls = true;
        T.Cold |= Call->hasFnAttr(Attribute::Cold);
      }
    }
    ArrayRef<unsigned> Next = Graph.successors(Node);
    for (unsigned To : Next)
      ++Blocks[To].Predecessors;
    if (isa<InvokeInst>(Terminator))
      Next = Next.take_front();
    if (Next.empty()) {
      T.Returns = isa<ReturnInst>(Terminator);
      T.Dies = !T.Returns;
      continue;
    }
    T.Returns = Next.size() == 1 && Blocks[Next[0]].Returns;
    T.Dies = all_of(Next, [&](unsigned To) { return Blocks[To].Dies; });
    T.Cold |= all_of(Next, [&](unsigned To) { return Blocks[To].Cold; });
  }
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

bool BranchEstimator::pollTripCount(unsigned Node, Ballot &Result) const {
  const auto *Branch = dyn_cast<BranchInst>(Graph.terminator(Node));
  unsigned Loop = Loops.innermost(Node);
  if (!Branch || Loop == LoopForest::None)
    return false;
  ArrayRef<unsigned> Next = Graph.successors(Node);
  Result.Stay = Loops.contains(Loop, Next[1]);
  if (Loops.contains(Loop, Next[!Result.Stay]))
    return false;
  Result.Trips = constantTrips(*Branch, Result.Stay,
                               *Graph.terminator(Loop)->getParent(), Loops);
  return Result.Trips.has_value();
}

void BranchEstimator::pollSuccessor(unsigned Node, unsigned Successor,
                                    Ballot &Result) const {
  unsigned To = Graph.successors(Node)[Successor];
  const Traits &T = Blocks[To];
  auto VoteIf = [&](bool Applies, Heuristic H) {
    if (Applies)
      Result.add(H, Successor);
  };
  unsigned Loop = Loops.innermost(Node);
  VoteIf(Loop != LoopForest::None && !Loops.contains(Loop, To),
         Heuristic::LoopExit);
  VoteIf(T.Dies, Heuristic::NoReturn);
  VoteIf(T.Cold, Heuristic::ColdCall);
  VoteIf(T.Returns, Heuristic::Return);
  if (T.Predecessors > 1)
    return;
  VoteIf(Graph.degree(To) == 1 && Loops.isHeader(Graph.successors(To)[0]) &&
             !isBackEdge(To, Graph.successors(To)[0]),
         Heuristic::LoopHeader);
  VoteIf(T.Calls, Heuristic::Call);
  VoteIf(T.Stores, Heuristic::Store);
}

static void pollCondition(const Condition &Test, Ballot &Result) {
  const auto *Compare = dyn_cast<ICmpInst>(Test.Tested);
  if (!Compare)
    return;
  const auto *Constant = dyn_cast<ConstantInt>(Compare->getOperand(1));
  CmpInst::Predicate Holds = Compare->getPredicate();
  if (Compare->isEquality()) {
    unsigned Equal = Test.successorIf(Holds == CmpInst::ICMP_EQ);
    if (Compare->getOperand(0)->getType()->isPointerTy())
      Result.add(Heuristic::PointersEqual, Equal);
    else if (Constant)
      Result.add(Heuristic::EqualsConstant, Equal);
  } else if (Constant && Constant->isZero()) {
    Result.add(Heuristic::Negative, Test.successorIf(ICmpInst::isLT(Holds) ||
                                                     ICmpInst::isLE(Holds)));
  }
}

Ballot BranchEstimator::poll(unsigned Node) {
  Ballot Result;
  std::optional<unsigned> BackEdge = innermostBackEdge(Node);
  if (Model == BranchModel::Plain) {
    if (BackEdge)
      Result.add(Heuristic::LoopBranch, *BackEdge);
    return Result;
  }

  const Instruction *Terminator = Graph.terminator(Node);
  if (isa<InvokeInst>(Terminator)) {
    Result.add(Heuristic::Unwind, 1);
    return Result;
  }
  if (pollTripCount(Node, Result))
    return Result;
  if (const auto *Branch = dyn_cast<BranchInst>(Terminator)) {
    Condition Test(*Branch);
    if (Test.Expected) {
      Result.add(Heuristic::Expected, *Test.Expected);
      return Result;
    }
    // As in Wu and Larus, the test at the bottom of a loop has only one vote.
    ArrayRef<unsigned> Next = Graph.successors(Node);
    if (BackEdge && !Loops.contains(Next[*BackEdge], Next[!*BackEdge])) {
      Result.add(Heuristic::LoopBranch, *BackEdge);
      return Result;
    }
    pollCondition(Test, Result);
  }
  if (Blocks.empty())
    findTraits();
  for (unsigned Successor : seq(Graph.degree(Node)))
    pollSuccessor(Node, Successor, Result);
  return Result;
}

void BranchEstimator::estimate(unsigned Node,
                               MutableArrayRef<double> Probabilities) {
  fill(Probabilities, 1.0);
  Ballot Result = poll(Node);
  if (Result.Trips)
    Probabilities[Result.Stay] =
        std::max(*Result.Trips, odds(Heuristic::NoReturn));
  for (auto [By, Successor] : Result.Votes)
    Probabilities[Successor] *= odds(By);
  // The paper's back edge gets its share however many other edges there are.
  if (Model == BranchModel::Plain && !Result.Votes.empty())
    Probabilities[Result.Votes[0].Successor] *= Probabilities.size() - 1;
  normalize(Probabilities);
}
