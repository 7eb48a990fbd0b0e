// Chooses the hammocks to predicate.
//
//   for each block that ends in a branch, outermost first:
//     grow a region from it, over the likely blocks that nothing else enters
//     wherever paths meet: schedule them with their branches, and with guards
//     take the hammock that saves the most cycles, if any does
//
// So the frequencies say which paths are candidates, and the machine's units,
// latencies and misprediction penalty whether they are worth it.

#include "IfConversion.h"
#include "Layout.h"
#include "rbc/Schedule/Checkers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc::machine;

static constexpr char RemarkName[] = "rbc-predicate";

/// A block that gets less than this share of a region's runs stays outside.
static constexpr double MinShare = 0.04;
static constexpr size_t MaxBlocks = 24, MaxLength = 128;
/// A hammock must save this share of its cycles. With branches, its likely path
/// would also overlap the code around it, which the estimate does not see.
static constexpr double MinSaving = 0.08;

namespace {

struct Choice {
  Hammock Paths;
  Block Predicated;
  /// Expected cycles, each time that control enters.
  double Before, After;
};

class IfConverter {
public:
  IfConverter(Routine &R, const SchedulingContext &OfFunction,
              const LoopInfo &Loops);

  /// The best hammock that starts at \p Head, whether it saves cycles or not.
  std::optional<Choice> choose(unsigned Head);
  void apply(Choice Best);

private:
  bool mayInclude(unsigned Number) const;
  Hammock trim(ArrayRef<unsigned> Region, unsigned Join) const;
  bool ownsJoin(const Hammock &H) const;
  double cycles(Block B, unsigned Number) const;
  double cyclesWithBranches(const Hammock &H) const;
  std::optional<Choice> evaluate(Hammock H);

  Routine &R;
  const SchedulingContext &OfFunction;
  /// That of the block that choose() was last given.
  SchedulingContext Context;
  const LoopInfo &Loops;
  std::vector<unsigned> NumPredecessors, Reads;
  std::vector<bool> IsPredicated;
};

} // namespace

IfConverter::IfConverter(Routine &R, const SchedulingContext &OfFunction,
                         const LoopInfo &Loops)
    : R(R), OfFunction(OfFunction), Context(OfFunction), Loops(Loops),
      NumPredecessors(countPredecessors(R)), Reads(R.NumRegs),
      IsPredicated(R.Blocks.size()) {
  for (const Block &B : R.Blocks)
    for (const Instr &I : B.Code)
      for (Operand O : I.Uses)
        if (O.isReg())
          ++Reads[O.reg()];
}

bool IfConverter::mayInclude(unsigned Number) const {
  const Block &B = R.Blocks[Number];
  return !IsPredicated[Number] && B.Next != NoBlock &&
         none_of(B.Code, [](const Instr &I) {
           return I.Ordered || I.endsBlock() || !all_of(I.Defs, isVirtual);
         });
}

/// The blocks of \p Region that have a way to \p Join.
Hammock IfConverter::trim(ArrayRef<unsigned> Region, unsigned Join) const {
  Hammock H{{Region.front()}, Join};
  for (unsigned Number : reverse(Region.drop_front()))
    if (any_of(make_first_range(successorEdges(R.Blocks[Number])),
               [&](unsigned To) { return H.isInternalEdge(To); }))
      H.Blocks.insert(H.Blocks.begin() + 1, Number);
  return H;
}

/// Whether the join will become one block with the predicated one.
bool IfConverter::ownsJoin(const Hammock &H) const {
  unsigned Arrivals = 0;
  for (unsigned Number : H.Blocks)
    Arrivals +=
        count(make_first_range(successorEdges(R.Blocks[Number])), H.Join);
  return Arrivals == NumPredecessors[H.Join] && H.Join != H.Blocks.front();
}

double IfConverter::cycles(Block B, unsigned Number) const {
  scheduleBlock(B, Context.Live.into(Number), Context);
  return expectedCycles(B);
}

/// Each block follows its predecessor if it is that one's likelier successor.
double IfConverter::cyclesWithBranches(const Hammock &H) const {
  const Description &MD = Context.MD;
  auto Shares = sharesOf(R, H);
  SmallVector<unsigned, 8> Appended;
  double Total =
      ownsJoin(H) ? Shares[H.Join] * cycles(R.Blocks[H.Join], H.Join) : 0;
  for (unsigned Number : H.Blocks) {
    Block B = R.Blocks[Number];
    if (H.splitsAt(B)) {
      double Probability = B.Code.back().Probability;
      double Rare = Shares[Number] * std::min(Probability, 1 - Probability);
      // The rare side takes a branch there, and a jump back.
      Total += Rare * 2 * MD.BranchSlots;
      if (MD.Predicts != Predictor::Perfect)
        Total += Rare * MD.MispredictPenalty;
    }
    if (is_contained(Appended, Number))
      continue;
    for (preferFallingThrough(B);
         B.Next != H.Join && H.isInternalEdge(B.Next) &&
         NumPredecessors[B.Next] == 1;
         preferFallingThrough(B)) {
      Appended.push_back(B.Next);
      appendBlock(B, R.Blocks[B.Next]);
    }
    Total += Shares[Number] * cycles(std::move(B), Number);
  }
  return Total;
}

std::optional<Choice> IfConverter::evaluate(Hammock H) {
  std::optional<Block> Predicated = predicate(R, H, Reads, Context);
  if (!Predicated)
    return std::nullopt;
  bool OwnsJoin = ownsJoin(H);
  // Such a copy is no longer the last thing that its block does.
  if (OwnsJoin)
    for (Instr &I : Predicated->Code)
      I.CopyDestination.reset();
  Block Whole = *Predicated;
  if (OwnsJoin)
    appendBlock(Whole, R.Blocks[H.Join]);
  double After = cycles(std::move(Whole), H.Blocks.front());
  return Choice{H, std::move(*Predicated), cyclesWithBranches(H), After};
}

std::optional<Choice> IfConverter::choose(unsigned Head) {
  Context.Effort = levelOf(R.Blocks[Head], OfFunction.Effort);
  if (Context.Effort < rbc::LoopOpt ||
      !R.Blocks[Head].endsWith(Opcode::Branch) || IsPredicated[Head])
    return std::nullopt;
  struct Arrival {
    unsigned Edges = 0;
    double Share = 0;
  };
  // The blocks that the region leads to, nearest first.
  SmallMapVector<unsigned, Arrival, 8> Frontier;
  SmallVector<unsigned, 8> Region;
  size_t Length = 0;
  auto Include = [&](unsigned Number, double Share) {
    Region.push_back(Number);
    Length += R.Blocks[Number].Code.size();
    Frontier.erase(Number);
    for (auto [To, Probability] : successorEdges(R.Blocks[Number])) {
      ++Frontier[To].Edges;
      Frontier[To].Share += Share * Probability;
    }
  };
  const Loop *Around = Loops.getLoopFor(R.Blocks[Head].Origin);
  auto IsInLoop = [&](unsigned Number) {
    return !Around || Around->contains(R.Blocks[Number].Origin);
  };
  auto Fits = [&](unsigned Number, Arrival At) {
    return Number != Head && At.Edges == NumPredecessors[Number] &&
           At.Share >= MinShare && Region.size() < MaxBlocks &&
           Length + R.Blocks[Number].Code.size() <= MaxLength &&
           IsInLoop(Number) && mayInclude(Number);
  };

  std::optional<Choice> Best;
  for (Include(Head, 1);;) {
    // An arm with only copies goes first, where they need no guards.
    auto Rank = [&](const std::pair<unsigned, Arrival> &Next) {
      auto [Number, At] = Next;
      bool IsArm = At.Edges == 1;
      return std::tuple(
          IsArm && Fits(Number, At), !IsArm && IsInLoop(Number),
          IsArm ? all_of(R.Blocks[Number].Code, std::mem_fn(&Instr::isCopy))
                : At.Share);
    };
    auto [Number, At] = *max_element(
        Frontier, [&](auto &A, auto &B) { return Rank(A) < Rank(B); });
    if (At.Edges > 1 && IsInLoop(Number)) {
      if (std::optional<Choice> Next = evaluate(trim(Region, Number));
          Next &&
          (!Best || Next->Before - Next->After > Best->Before - Best->After))
        Best = std::move(Next);
      // All that matters has met, and what follows is a hammock of its own.
      if (At.Share > 1 - MinShare)
        return Best;
    }
    if (!Fits(Number, At))
      return Best;
    Include(Number, At.Share);
  }
}

void IfConverter::apply(Choice Best) {
  for (unsigned Number : Best.Paths.Blocks) {
    Block::forEachSuccessor(R.Blocks[Number],
                            [&](unsigned To) { --NumPredecessors[To]; });
    R.Blocks[Number] = {};
  }
  unsigned Head = Best.Paths.Blocks.front();
  R.Blocks[Head] = std::move(Best.Predicated);
  IsPredicated[Head] = true;
  Block::forEachSuccessor(R.Blocks[Head],
                          [&](unsigned To) { ++NumPredecessors[To]; });
}

Expected<bool> rbc::machine::convertBranches(Routine &R,
                                             const SchedulingContext &Context,
                                             const LoopInfo &Loops,
                                             OptimizationRemarkEmitter *Remarks,
                                             bool Verify) {
  IfConverter Converter(R, Context, Loops);
  bool Changed = false;
  for (auto [Head, B] : enumerate(R.Blocks)) {
    std::optional<Choice> Best =
        B.Frequency >= ColdFrequency ? Converter.choose(Head) : std::nullopt;
    if (!Best)
      continue;
    auto Describe = [&](auto Remark, const char *Verdict) {
      return Remark << Verdict << ore::NV("Blocks", Best->Paths.Blocks.size())
                    << formatv(" blocks: {0:F1} cycles with branches, {1:F1} "
                               "with guards",
                               Best->Before, Best->After)
                           .str();
    };
    const Instruction *At = B.Origin->getTerminator();
    if (Best->After > (1 - MinSaving) * Best->Before) {
      if (Remarks)
        Remarks->emit([&] {
          return Describe(OptimizationRemarkMissed(RemarkName, "Slower", At),
                          "did not predicate ")
                 << formatv("; guards must save {0:P0}", MinSaving).str();
        });
      continue;
    }
    if (Remarks)
      Remarks->emit([&] {
        return Describe(OptimizationRemark(RemarkName, "Predicated", At),
                        "predicated ");
      });
    Changed = true;
    if (Verify)
      if (Error E = checkPredication(R, Best->Paths, Best->Predicated, Context))
        return E;
    Converter.apply(std::move(*Best));
  }
  return Changed;
}
