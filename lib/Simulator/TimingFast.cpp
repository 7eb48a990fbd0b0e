// Most passes through a block find their memo, and hit in both caches. The
// handlers here are quick at that, and leave hard cases to TimingSteps.cpp.
// passFast is for a simple machine. passQuietly is
// for any machine.

#include "Timing.h"

using namespace llvm;
using namespace rbc::machine;

[[gnu::always_inline]] inline bool Timing::touchCode(const Path &P) {
  return Memory.Instructions.touchAll(
      P.NumLines,
      [First = uint64_t(P.FirstLine)](unsigned I) { return First + I; });
}

[[gnu::always_inline]] inline void Timing::finishFast(Path &P,
                                                      uint64_t Stalls) {
  Path::Memo &M = P.Memos[State % Path::NumMemos];
  ++M.Runs;
  State = M.To;
  Cycles += M.Cycles + Stalls;
}

[[gnu::always_inline]] inline void Timing::countMispredict(const Path &P,
                                                           uint32_t Branch) {
  Tally &Counted = P.Block->Counted[Branch - P.Block->Address];
  ++Counted.Events[Mispredict];
  Counted.Stalls[MispredictStall] += MispredictPenalty;
  Cycles += MispredictPenalty;
}

[[gnu::noinline]] void Timing::missCaches(Path &P, const uint64_t *Addresses) {
  BlockTiming &B = *P.Block;
  for (uint64_t Line = P.FirstLine; Line != P.FirstLine + P.NumLines; ++Line) {
    uint64_t Start = Memory.Instructions.addressOf(Line);
    uint64_t First = std::max<uint64_t>(Start / InstructionBytes, B.Address);
    Memory.fetch(Start, Cycles, B.Counted[First - B.Address]);
  }
  for (unsigned I = 0; I != P.NumAccesses; ++I) {
    Tally &Counted = B.Counted[B.Accesses[I] / 2 - B.Address];
    if (Addresses[I] == space::Nullified)
      --Counted.Events[DataLookup];
    else
      Memory.accessSimply(physicalAddress(Addresses[I]), Cycles, Counted);
  }
}

template <Timing::Ending Kind>
void Timing::passFast(Path *P, const uint64_t *Addresses, uint64_t Target) {
  Timing &T = *P->Owner;
  if (LLVM_UNLIKELY(!T.hasMemo(*P) || (Kind == Indirect && P->EndsInCall &&
                                       !space::contains(Target))))
    return finishInSteps(P, Addresses, Target, Addresses);
  Cache &Data = T.Memory.Data;
  auto LineAt = [&, Shift = Data.lineShift()](unsigned I) {
    return Addresses[I] >> Shift;
  };
  if (LLVM_UNLIKELY(!T.touchCode(*P) || !Data.touchAll(P->NumAccesses, LineAt)))
    T.missCaches(*P, Addresses);

  for (uint32_t Branch : P->NotTaken)
    if (LLVM_UNLIKELY(T.Branches.notTaken(Branch)))
      T.countMispredict(*P, Branch);
  bool Wrong = Kind == Conditional
                   ? T.Branches.taken(P->Last)
                   : Kind == Indirect && T.Branches.wentTo(P->Last, Target);
  P->Mispredicts += Wrong;
  T.finishFast(*P, Wrong * T.MispredictPenalty);
  if (Kind == Special)
    T.transfer(*P, Target, T.Cycles, P->Block->Counted[P->Code.size() - 1]);
  if (LLVM_UNLIKELY(T.Cycles >= T.NextCheckpoint))
    T.checkpoint();
}

void Timing::passQuietly(Path *P, const uint64_t *Addresses, uint64_t Target) {
  Timing &T = *P->Owner;
  // No instruction of the pass issues before this.
  uint64_t Start = T.Cycles - 1;
  if (LLVM_UNLIKELY(!T.IsMeasuring || Start < T.AllReadyAt || !T.hasMemo(*P) ||
                    !T.touchCode(*P)))
    return finishInSteps(P, Addresses, Target, Addresses);
  const uint32_t *Sites = P->Block->Accesses.data();
  for (unsigned I = 0, End = P->NumAccesses; I != End; ++I)
    if (LLVM_UNLIKELY(!T.Memory.accessQuietly(Addresses[I], Sites[I] % 2,
                                              Sites[I] / 2, Start)))
      return finishInSteps(P, Addresses, Target, Addresses + I);

  for (uint32_t Branch : P->NotTaken)
    if (LLVM_UNLIKELY(T.mispredictsBranch(*P, Branch, /*IsTaken=*/false)))
      T.countMispredict(*P, Branch);
  bool Wrong = P->Exit == Step::Branch &&
               T.mispredictsBranch(*P, P->Last, /*IsTaken=*/true);
  P->Mispredicts += Wrong;
  T.finishFast(*P, Wrong * T.MispredictPenalty);
  if (P->Exit == Step::Transfer) {
    T.transfer(*P, Target, T.Cycles, P->Block->Counted[P->Code.size() - 1]);
    T.updateMeasuring();
  }
  if (LLVM_UNLIKELY(T.Cycles >= T.NextCheckpoint))
    T.checkpoint();
}

Path::Handler *Timing::handlerFor(const Path &P) const {
  // Without a data cache, only that handler finds the accesses whose guards
  // fail.
  if (!Opts.Observers.empty() ||
      (!MD.DataCache.Size && MD.Predicates == Predication::Full))
    return passInSteps;
  bool HasBuffer = MD.Predicts == Predictor::Btb;
  if ((!HasBuffer && MD.Predicts != Predictor::Perfect) || !Memory.isSimple() ||
      HasMarkers || Opts.MeasuresFunctions)
    return passQuietly;
  if (!P.IsTaken)
    return passFast<Direct>;
  const Instr &Exit = P.Code.back();
  if (P.Library || (MD.ReturnStackEntries && Exit.Op >= Opcode::Call))
    return passFast<Special>;
  if (Exit.isIndirect())
    return HasBuffer ? passFast<Indirect> : passFast<Special>;
  return Exit.Op == Opcode::Branch && HasBuffer ? passFast<Conditional>
                                                : passFast<Direct>;
}
