// Most passes through a block find their memo, and hit in both caches. A fast
// handler does only that, with its loops unrolled. Until it is sure, it changes
// nothing that matters, so it can always leave the pass to passInSteps.

#include "Timing.h"

using namespace llvm;
using namespace rbc::machine;

/// A handler for this many accesses, or branches that are not taken, has a loop
/// for any number.
static constexpr unsigned ManyAccesses = 7, ManyBranches = 3;

template <Timing::Ending Kind, unsigned Accesses, unsigned Branches>
void Timing::passFast(Path *P, const uint64_t *Addresses, uint64_t Target) {
  Timing &T = *P->Owner;
  Cache &Code = T.Memory.Instructions;
  Path::Memo &M = P->Memos[T.State % Path::NumMemos];
  unsigned NumAccesses = Accesses == ManyAccesses ? P->NumAccesses : Accesses;
  unsigned NumBranches =
      Branches == ManyBranches ? P->NotTaken.size() : Branches;
  if (LLVM_UNLIKELY(
          M.From != T.State ||
          (Kind == IndirectCall && !space::contains(Target)) ||
          (P->NumLines &&
           !Code.touchAll(P->NumLines,
                          [First = uint64_t(P->FirstLine)](unsigned I) {
                            return First + I;
                          })) ||
          (Accesses &&
           !T.Memory.Data.touchAll(
               NumAccesses, [&, Shift = T.Memory.Data.lineShift()](unsigned I) {
                 return Addresses[I] >> Shift;
               }))))
    return passInSteps(P, Addresses, Target);

  unsigned Wrong = 0;
  for (uint32_t Branch : ArrayRef(P->NotTaken.data(), NumBranches))
    if (LLVM_UNLIKELY(T.Branches.notTaken(Branch))) {
      Tally &Counted = P->Block->Counted[Branch - P->Block->Address];
      ++Counted.Events[Mispredict];
      Counted.Stalls[MispredictStall] += T.MispredictPenalty;
      ++Wrong;
    }
  if (Kind != Direct) {
    bool LastIsWrong = Kind == Conditional ? T.Branches.taken(P->Last)
                                           : T.Branches.wentTo(P->Last, Target);
    P->Mispredicts += LastIsWrong;
    Wrong += LastIsWrong;
  }
  ++M.Runs;
  T.State = M.To;
  T.Cycles += M.Cycles + Wrong * T.MispredictPenalty;
  if (LLVM_UNLIKELY(T.Cycles >= T.NextCheckpoint))
    T.checkpoint();
}

static constexpr unsigned AccessVariants = ManyAccesses + 1;
static constexpr unsigned Variants = AccessVariants * (ManyBranches + 1);

template <size_t... Indices>
Path::Handler *Timing::fastHandlerAt(size_t Index,
                                     std::index_sequence<Indices...>) {
  static constexpr Path::Handler *Handlers[] = {
      passFast<Ending(Indices / Variants), Indices % AccessVariants,
               Indices % Variants / AccessVariants>...};
  return Handlers[Index];
}

/// Null if the machine, the run or the path needs more than a fast pass does.
Path::Handler *Timing::fastHandler(const Path &P) const {
  bool HasBuffer = MD.Predicts == Predictor::Btb;
  if ((!HasBuffer && MD.Predicts != Predictor::Perfect) ||
      Memory.tracksHits() || !Opts.Observers.empty() || HasMarkers ||
      Opts.MeasuresFunctions || P.Library)
    return nullptr;
  Ending Kind = Direct;
  if (P.IsTaken) {
    const Instr &Exit = P.Code.back();
    if ((Exit.isIndirect() && !HasBuffer) ||
        (MD.ReturnStackEntries && Exit.Op >= Opcode::Call))
      return nullptr;
    if (Exit.isIndirect())
      Kind = Exit.isCall() ? IndirectCall : IndirectJump;
    else if (Exit.Op == Opcode::Branch && HasBuffer)
      Kind = Conditional;
  }
  return fastHandlerAt(
      Kind * Variants +
          std::min<size_t>(P.NotTaken.size(), ManyBranches) * AccessVariants +
          std::min(P.NumAccesses, ManyAccesses),
      std::make_index_sequence<(IndirectCall + 1) * Variants>());
}
