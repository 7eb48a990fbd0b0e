// The handlers here visit only the accesses and the branches of a pass. They
// leave it to TimingSteps.cpp if it is observed, or misses the instruction
// cache. There is one for each kind of memory system, predictor and last
// instruction, so that a pass tests for none of them.

#include "Timing.h"

using namespace llvm;
using namespace rbc::machine;

[[gnu::always_inline]] inline bool Timing::touchCode(const Path &P) {
  Cache &Code = Memory.Instructions;
  uint64_t Time = Code.reserveTimes(P.EndLine - P.FirstLine);
  for (uint64_t Line = P.FirstLine; Line != P.EndLine; ++Line)
    if (!Code.touchByHint(Line, Cache::Writing, Time++))
      return false;
  return true;
}

/// Does the rest of a pass, after its accesses and its first \p Predicted
/// branches.
template <Predictor Predicts, Timing::Ending Kind>
[[gnu::always_inline]] inline void Timing::finishFast(Path &P, uint64_t Target,
                                                      unsigned Predicted) {
  unsigned Mispredicts = 0;
  for (Path::Branch &Passed : drop_begin(P.NotTaken, Predicted)) {
    bool Wrong =
        mispredictsBranch(Predicts, P, Passed.Address, /*IsTaken=*/false);
    Passed.Mispredicts += Wrong;
    Mispredicts += Wrong;
  }
  if (Kind == Conditional || Kind == IndirectJump || Kind == IndirectCall) {
    bool Wrong = Kind == Conditional
                     ? mispredictsBranch(Predicts, P, P.Last, /*IsTaken=*/true)
                     : mispredictsTarget(Predicts, P, Target);
    P.Mispredicts += Wrong;
    Mispredicts += Wrong;
  }

  Path::Memo &M = P.Memos[State % Path::NumMemos];
  ++M.Runs;
  State = M.To;
  Cycles += M.Cycles + Mispredicts * MispredictPenalty;

  if (Kind == LibraryCall ||
      (Kind == IndirectCall && LLVM_UNLIKELY(!space::contains(Target)))) {
    uint64_t Now = Cycles - 1;
    callLibrary(Kind == LibraryCall ? *P.Library : *libraryAt(Target), P.Last,
                Now, P.Block->Counted[P.Code.size() - 1]);
    Cycles = Now + 1;
    if (LLVM_UNLIKELY(HasMarkers))
      updateMeasuring();
  } else if (Kind == Call || Kind == IndirectCall) {
    pushReturnAddress(P);
  }
  if (Kind == Return && Target) {
    bool Wrong = Returns.pop() != Target;
    ++P.PredictedReturns;
    P.Mispredicts += Wrong;
    Cycles += Wrong * MispredictPenalty;
  }
  if (LLVM_UNLIKELY(Cycles >= NextCheckpoint))
    checkpoint();
}

/// On a simple machine, misses only add their penalties, in any order.
[[gnu::noinline]] void Timing::missSimply(Path &P, const uint64_t *Addresses,
                                          unsigned FirstAccess) {
  BlockTiming &B = *P.Block;
  for (uint64_t Line = P.FirstLine; !FirstAccess && Line != P.EndLine; ++Line) {
    uint64_t Start = Memory.Instructions.addressOf(Line);
    uint64_t First = std::max<uint64_t>(Start / InstructionBytes, B.Address);
    Memory.fetch(Start, Cycles, B.Counted[First - B.Address]);
  }
  for (unsigned I = FirstAccess; I != P.Accesses.size(); ++I) {
    EventCounts &Counted = B.Counted[P.Accesses[I].Site - B.Address];
    if (Addresses[I] == space::Nullified)
      --Counted.Events[DataLookup];
    else
      Memory.accessSimply(physicalAddress(Addresses[I]), Cycles, Counted);
  }
}

/// Makes the accesses from \p FirstAccess on. One that has no hint needs its
/// exact cycle, so the waits and the branches before it are done first. Returns
/// the number of those branches.
template <MemoryKind Caches>
[[gnu::noinline]] unsigned
Timing::timeAccesses(Path &P, const uint64_t *Addresses, unsigned FirstAccess) {
  BlockTiming &B = *P.Block;
  const Transition::Issue *Issues =
      P.Transitions[State % Path::NumMemos]->Issues.data();
  unsigned Predicted = 0, Waited = 0;
  // Calls Act with the cycle of an instruction, and keeps its stalls.
  auto At = [&](unsigned Position, auto Act) {
    for (; Predicted != P.NotTaken.size() &&
           P.NotTaken[Predicted].Address < B.Address + Position;
         ++Predicted) {
      Path::Branch &Passed = P.NotTaken[Predicted];
      bool Wrong = mispredictsBranch(MD.Predicts, P, Passed.Address, false);
      Passed.Mispredicts += Wrong;
      Cycles += Wrong * MispredictPenalty;
    }
    uint64_t Now = Cycles - 1 + Issues[Position].Cycle;
    Act(Now);
    Cycles = Now + 1 - Issues[Position].Cycle;
  };
  auto WaitUpTo = [&](unsigned End) {
    for (; Pending.mask() & P.Registers && Waited < End; ++Waited)
      if (LLVM_UNLIKELY(B.Steps[Waited].Registers & Pending.mask()))
        At(Waited, [&](uint64_t &Now) {
          Pending.wait(B.registersOf(Waited), Now, B.Counted[Waited]);
        });
    Waited = End;
  };

  for (size_t I = FirstAccess, End = P.Accesses.size(); I != End; ++I) {
    BlockTiming::Access A = P.Accesses[I];
    if (LLVM_LIKELY(Memory.accessByHint<Caches>(Addresses[I], A.Needs, A.Site,
                                                Memory.Data.reserveTimes(1))))
      continue;
    unsigned Position = A.Site - B.Address;
    if (Addresses[I] == space::Nullified) {
      --B.Counted[Position].Events[DataLookup];
      continue;
    }
    WaitUpTo(Position + 1);
    At(Position, [&](uint64_t &Now) {
      access(B, Position, physicalAddress(Addresses[I]), Now,
             B.Counted[Position]);
    });
  }
  WaitUpTo(P.Code.size());
  return Predicted;
}

/// Goes on with a pass that may stall, from the access \p FirstAccess.
template <MemoryKind Caches, Predictor Predicts, Timing::Ending Kind>
[[gnu::noinline]] void
Timing::passWithStalls(Path *P, const uint64_t *Addresses, uint64_t Target,
                       unsigned FirstAccess) {
  Timing &T = *P->Owner;
  unsigned Predicted = 0;
  if constexpr (Caches == MemoryKind::Simple)
    T.missSimply(*P, Addresses, FirstAccess);
  else
    Predicted = T.timeAccesses<Caches>(*P, Addresses, FirstAccess);
  T.finishFast<Predicts, Kind>(*P, Target, Predicted);
}

[[gnu::noinline]] void
Timing::passWithoutMemo(Path *P, const uint64_t *Addresses, uint64_t Target) {
  if (!P->HasRun)
    return passInSteps(P, Addresses, Target);
  P->Owner->loadMemo(*P, P->Owner->State % Path::NumMemos);
  P->Leave(P, Addresses, Target);
}

template <MemoryKind Caches, Predictor Predicts, Timing::Ending Kind>
void Timing::passFast(Path *P, const uint64_t *Addresses, uint64_t Target) {
  constexpr bool IsSimple = Caches == MemoryKind::Simple;
  Timing &T = *P->Owner;
  if (LLVM_UNLIKELY(!T.hasMemo(*P)))
    return passWithoutMemo(P, Addresses, Target);
  if (LLVM_UNLIKELY((!IsSimple && !T.IsMeasuring) || !T.touchCode(*P)))
    return IsSimple
               ? passWithStalls<Caches, Predicts, Kind>(P, Addresses, Target, 0)
               : passInSteps(P, Addresses, Target);
  if (LLVM_UNLIKELY(!IsSimple && (T.Pending.mask() & P->Registers)))
    return passWithStalls<Caches, Predicts, Kind>(P, Addresses, Target, 0);
  ArrayRef<BlockTiming::Access> Accesses = P->Accesses;
  uint64_t Time = T.Memory.Data.reserveTimes(Accesses.size());
  for (size_t I = 0; I != Accesses.size(); ++I)
    if (LLVM_UNLIKELY(!T.Memory.accessByHint<Caches>(
            Addresses[I], Accesses[I].Needs, Accesses[I].Site, Time + I)))
      return passWithStalls<Caches, Predicts, Kind>(P, Addresses, Target, I);
  T.finishFast<Predicts, Kind>(*P, Target, 0);
}

Timing::Ending Timing::endingOf(const Path &P) const {
  if (!P.IsTaken)
    return Direct;
  const Instr &Exit = P.Code.back();
  if (P.Library)
    return LibraryCall;
  if (Exit.isIndirect())
    return Exit.isCall() ? IndirectCall : IndirectJump;
  if (Exit.Op == Opcode::Return && MD.ReturnStackEntries)
    return Return;
  return Exit.Op == Opcode::Branch ? Conditional
         : P.PushesReturn          ? Call
                                   : Direct;
}

/// Calls \p Use with \p Value as a constant, which is at most \p Last.
template <auto Last, typename UseT>
static auto withConstant(decltype(Last) Value, UseT Use) {
  if constexpr (int(Last) != 0)
    if (Value != Last)
      return withConstant<decltype(Last)(int(Last) - 1)>(Value, Use);
  return Use(std::integral_constant<decltype(Last), Last>());
}

Path::Handler *Timing::handlerFor(const Path &P) const {
  // Without a data cache, only that handler finds the accesses whose guards
  // fail.
  if (!Opts.Observers.empty() ||
      (!MD.DataCache.Size && MD.Predicates == Predication::Full))
    return passInSteps;
  // The handlers for a simple machine measure every pass.
  MemoryKind Needed = Memory.kind();
  if (HasMarkers || Opts.MeasuresFunctions)
    Needed = std::max(Needed, MemoryKind::General);
  return withConstant<MemoryKind::WithStrides>(Needed, [&](auto Caches) {
    return withConstant<Predictor::Tournament>(MD.Predicts, [&](auto Predicts) {
      return withConstant<Return>(endingOf(P), [](auto Kind) {
        return &passFast<decltype(Caches)::value, decltype(Predicts)::value,
                         decltype(Kind)::value>;
      });
    });
  });
}
