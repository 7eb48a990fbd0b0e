#include "Traces.h"
#include "Duplicator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace rbc;

/// A trace follows an edge that takes this share of both of its ends' runs.
static constexpr double MinTraceProbability = 0.55;
/// A branch is left to predication if this share of its runs leave the
/// likeliest path, and its arms are this short. An arm that is rarer is a side
/// exit.
static constexpr double MinOffPathShare = 0.25, MinArmShare = 0.04;
static constexpr unsigned MaxArmsSize = 32, MaxArmSuccessors = 4;

static bool isEnteredOnlyFrom(const BasicBlock &BB, const Step &Blocks) {
  return all_of(predecessors(&BB), [&](const BasicBlock *From) {
    return is_contained(Blocks, From);
  });
}

/// How often control goes from \p From to \p To.
static double flow(const Step &From, const BasicBlock *To,
                   const BlockCounts &Counts) {
  double Sum = 0;
  for (const BasicBlock *BB : From)
    for (auto [I, Next] : enumerate(successors(BB)))
      Sum += Next == To ? Counts.edge(*BB, I) : 0;
  return Sum;
}

/// The chance of the one edge from \p From to \p To; 0 without just one.
static double chanceOfEdge(const BasicBlock &From, const BasicBlock *To,
                           const BlockCounts &Counts) {
  return count(successors(&From), To) == 1
             ? Counts.probability(From, GetSuccessorNumber(&From, To))
             : 0;
}

TraceLoop rbc::loopIn(const Trace &Steps, const BlockCounts &Counts) {
  TraceLoop Best;
  SmallVector<BasicBlock *, 8> Blocks;
  double Reach = 1;
  for (auto [Position, S] : enumerate(Steps)) {
    if (Position) {
      const Step &Before = Steps[Position - 1];
      if (Before.size() == 1 ? S.front()->getSinglePredecessor() != Before[0]
                             : !isEnteredOnlyFrom(*S.front(), Before))
        break;
      Reach *= Before.size() == 1
                   ? chanceOfEdge(*Before[0], S.front(), Counts)
                   : std::min(1.0, flow(Before, S.front(), Counts) /
                                       Counts.block(*Before[0]));
    }
    if (!all_of(drop_begin(S), [&S = S](const BasicBlock *Arm) {
          return isEnteredOnlyFrom(*Arm, S);
        }))
      break;
    append_range(Blocks, S);
    double Again = Reach * chanceOfEdge(*Blocks.back(), Blocks.front(), Counts);
    if (Again > Best.Again && S.size() == 1)
      Best = {Blocks, Again};
  }
  return Best;
}

static bool canPredicate(const BasicBlock &BB) {
  return isa<BranchInst, SwitchInst>(BB.getTerminator()) &&
         succ_size(&BB) <= MaxArmSuccessors && !hasCall(BB) &&
         none_of(BB, [](const Instruction &I) {
           return I.isVolatile() || I.isAtomic();
         });
}

/// \p Head with the short arms of its branch, and the block in which they meet.
/// That is null if they do not, or if one path is so likely that it does better
/// as a superblock.
static std::pair<Step, BasicBlock *>
findHammock(BasicBlock &Head, const BlockCounts &Counts, const Headers &Heads) {
  Step Blocks = {&Head};
  if (succ_size(&Head) > MaxArmSuccessors ||
      !isa<BranchInst, SwitchInst>(Head.getTerminator()))
    return {};
  double Runs = Counts.block(Head), OffPath = 0;
  for (size_t Size = 0; Size <= MaxArmsSize; Size += Blocks.back()->size()) {
    double Likeliest = 0;
    for (unsigned I = 0; I != succ_size(Blocks.back()); ++I)
      Likeliest = std::max(Likeliest, Counts.edge(*Blocks.back(), I));
    OffPath += Counts.block(*Blocks.back()) - Likeliest;

    SmallSetVector<BasicBlock *, 4> Ahead;
    for (BasicBlock *BB : Blocks)
      for (BasicBlock *To : successors(BB))
        if (!is_contained(drop_begin(Blocks), To) &&
            flow(Blocks, To, Counts) >= MinArmShare * Runs)
          Ahead.insert(To);
    if (Ahead.empty() ||
        any_of(Ahead, [&](const BasicBlock *BB) { return Heads.contains(BB); }))
      return {};
    if (Ahead.size() == 1)
      return {Blocks, OffPath >= MinOffPathShare * Runs && Blocks.size() > 1
                          ? Ahead[0]
                          : nullptr};
    const auto *Arm = find_if(Ahead, [&](const BasicBlock *BB) {
      return isEnteredOnlyFrom(*BB, Blocks) && canPredicate(*BB);
    });
    if (Arm == Ahead.end())
      return {};
    Blocks.push_back(*Arm);
  }
  return {};
}

Headers rbc::findHeaders(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return Headers(from_range, make_second_range(BackEdges));
}

std::vector<Trace> rbc::selectTraces(Function &F, const BlockCounts &Counts,
                                     const LoopInfo *Loops) {
  Headers Heads = findHeaders(F);
  DenseMap<BasicBlock *, BasicBlock *> Next;
  DenseSet<BasicBlock *> Followers, InHammocks;
  DenseMap<BasicBlock *, Step> Hammocks;
  if (Loops)
    for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
      const Loop *Around = Loops->getLoopFor(BB);
      if (!Around || !Around->isInnermost() || InHammocks.contains(BB) ||
          !(Counts.block(*BB) > 0))
        continue;
      auto [Blocks, Join] = findHammock(*BB, Counts, Heads);
      if (!Join)
        continue;
      InHammocks.insert_range(Blocks);
      Followers.insert_range(drop_begin(Blocks));
      if (flow(Blocks, Join, Counts) >=
              MinTraceProbability * Counts.block(*Join) &&
          Followers.insert(Join).second)
        Next[BB] = Join;
      Hammocks[BB] = std::move(Blocks);
    }
  for (BasicBlock &BB : F)
    for (auto [I, To] : enumerate(successors(&BB)))
      if (Counts.block(BB) > 0 && !Heads.contains(To) &&
          !InHammocks.contains(&BB) &&
          Counts.probability(BB, I) >= MinTraceProbability &&
          Counts.edge(BB, I) >= MinTraceProbability * Counts.block(*To) &&
          Followers.insert(To).second)
        Next[&BB] = To;

  std::vector<Trace> Traces;
  for (BasicBlock &Head : F) {
    if (Followers.contains(&Head))
      continue;
    Trace &Steps = Traces.emplace_back();
    for (BasicBlock *BB = &Head; BB; BB = Next.lookup(BB))
      Steps.push_back(Hammocks.lookup_or(BB, Step{BB}));
  }
  auto Heat = [&](const Trace &T) { return Counts.block(*T.front().front()); };
  stable_sort(Traces, [&](const Trace &A, const Trace &B) {
    return Heat(A) > Heat(B);
  });
  return Traces;
}
