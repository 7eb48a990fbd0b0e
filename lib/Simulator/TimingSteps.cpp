// Times a pass through a block one instruction after another.
//
//   fetch it, and wait for those of its registers that a miss holds up
//   issue it
//   make its access, or check its prediction

#include "Process.h"
#include "Timing.h"
#include "rbc/Simulator/Heap.h"

using namespace llvm;
using namespace rbc::machine;

static constexpr uint64_t FirstFrame = uint64_t(1) << 62;

/// The libraries' own data lies at another address in each run. The order in
/// which its pages are first touched does not change.
[[gnu::noinline]] uint64_t Timing::relocate(uint64_t Address) {
  auto Found = Frames.find(Address / space::PageSize);
  if (Found == Frames.end()) {
    heap::Scope Own(heap::Scope::Simulator);
    Found = Frames.try_emplace(Address / space::PageSize, Frames.size()).first;
  }
  return FirstFrame + Found->second * space::PageSize +
         Address % space::PageSize;
}

static void mispredict(unsigned Penalty, uint64_t &Now, EventCounts &Counted) {
  ++Counted.Events[Mispredict];
  Counted.Stalls[MispredictStall] += Penalty;
  Now += Penalty;
}

/// Null if \p Target is in the program.
LibraryEntry *Timing::libraryAt(uint64_t Target) {
  if (space::contains(Target))
    return nullptr;
  if (LibraryEntry *Known = LibraryByAddress.lookup(Target))
    return Known;
  heap::Scope Own(heap::Scope::Simulator);
  return LibraryByAddress[Target] =
             &libraryFunction(Loaded.libraryName(Target));
}

void Timing::callLibrary(LibraryEntry &Callee, uint32_t Site, uint64_t &Now,
                         EventCounts &Counted) {
  Pending.waitForAll(Now, Counted);
  unsigned Cost = Callee.second.CyclesPerCall;
  Calling = {IsMeasuring ? &Callee.second.Use : &IgnoredUse, &Counted, Site};
  ++Calling.Use->Calls;
  Calling.Use->Cycles += Cost;
  Counted.Stalls[LibraryStall] += Cost;
  Now += Cost;
  State = 0;
  Link = 0;
  if (HasMarkers &&
      (Callee.first() == StartMarker || Callee.first() == StopMarker))
    IsBetweenMarkers = Callee.first() == StartMarker;
}

/// The jump, call or return that ends \p P.
void Timing::transfer(const Path &P, uint64_t Target, uint64_t &Now,
                      EventCounts &Counted) {
  const Instr &I = P.Code.back();
  LibraryEntry *Callee = P.Library;
  if (I.isIndirect()) {
    if (mispredictsTarget(MD.Predicts, P, Target))
      mispredict(MispredictPenalty, Now, Counted);
    if (I.isCall())
      Callee = libraryAt(Target);
  }
  if (Callee)
    return callLibrary(*Callee, P.Last, Now, Counted);
  if (!MD.ReturnStackEntries)
    return;
  if (I.Op == Opcode::Call) {
    pushReturnAddress(P);
  } else if (I.Op == Opcode::Return && Target) {
    ++Counted.Events[Prediction];
    if (Returns.pop() != Target)
      mispredict(MispredictPenalty, Now, Counted);
  }
}

static StallCycles since(const StallCycles &Before, StallCycles After) {
  for (auto [Sum, Earlier] : zip_equal(After, Before))
    Sum -= Earlier;
  return After;
}

template <bool IsObserved>
[[gnu::always_inline]] inline void
Timing::takeSteps(Path &P, const uint64_t *Addresses, uint64_t Target) {
  unsigned Memo = State % Path::NumMemos;
  if (LLVM_UNLIKELY(P.Memos[Memo].From != State))
    loadMemo(P, Memo);
  Path::Memo &M = P.Memos[Memo];
  const Transition &T = *P.Transitions[Memo];
  M.Runs += IsMeasuring;
  State = M.To;

  BlockTiming &B = *P.Block;
  // Transition::Issue::Cycle counts from here. Each stall moves it on.
  uint64_t Origin = Cycles - 1;
  for (unsigned Position = 0, End = P.Code.size(); Position < End;) {
    Step S = B.Steps[Position];
    EventCounts &Counted = IsMeasuring ? B.Counted[Position] : IgnoredCounts;
    StallCycles Before = Counted.Stalls;
    uint32_t Address = B.Address + Position, Offset = T.Issues[Position].Cycle;
    uint64_t Now = Origin + Offset;
    if (S.StartsLine)
      Memory.fetch(uint64_t(Address) * InstructionBytes, Now, Counted);
    if (LLVM_UNLIKELY(S.Registers & Pending.mask()))
      Pending.wait(B.registersOf(Position), Now, Counted);
    Executed E{B.In, B.Number, Position, uint64_t(Address) * InstructionBytes,
               Now};

    if (S.Is == Step::Load || S.Is == Step::Store) {
      if (uint64_t Virtual = *Addresses++; Virtual == space::Nullified) {
        --Counted.Events[DataLookup];
      } else {
        E.Accessed = physicalAddress(Virtual);
        if (MD.DataCache.Size)
          access(B, Position, *E.Accessed, Now, Counted);
      }
    } else if (S.Is == Step::Branch) {
      if (mispredictsBranch(MD.Predicts, P, Address,
                            P.IsTaken && Position + 1 == End))
        mispredict(MispredictPenalty, Now, Counted);
    } else if (S.Is == Step::Transfer) {
      transfer(P, Target, Now, Counted);
    }
    if (IsObserved) {
      E.Stalls = since(Before, Counted.Stalls);
      observe(E, P, T, Target);
    }
    Origin = Now - Offset;
    Position += IsObserved || (P.Registers & Pending.mask()) ? 1 : S.Skip;
  }
  Cycles = Origin + 1 + M.Cycles;
  if (LLVM_UNLIKELY(HasMarkers))
    updateMeasuring();
  if (LLVM_UNLIKELY(Cycles >= NextCheckpoint))
    checkpoint();
}

void Timing::passInSteps(Path *P, const uint64_t *Addresses, uint64_t Target) {
  Timing &T = *P->Owner;
  if (LLVM_LIKELY(T.Opts.Observers.empty() || !T.IsMeasuring))
    return T.takeSteps</*IsObserved=*/false>(*P, Addresses, Target);
  T.takeSteps</*IsObserved=*/true>(*P, Addresses, Target);
}

/// Completes \p E with what only observers need.
void Timing::observe(Executed E, const Path &P, const Transition &T,
                     uint64_t Target) {
  const Instr &I = P.Code[E.Position];
  Transition::Issue At = T.Issues[E.Position];
  E.Stalls[OperandStall] = At.OperandStalls;
  E.Stalls[UnitStall] = At.UnitStalls;
  E.Stalls[BranchSlotStall] = At.BranchStalls;
  E.IsLast = &I == &P.Code.back();
  E.IsTaken = E.IsLast && P.IsTaken;
  if (I.Op == Opcode::Branch)
    E.Target = uint64_t(targetOf(P, I)) * InstructionBytes;
  else if (I.isIndirect() ||
           (I.Op == Opcode::Return && MD.ReturnStackEntries && Target))
    E.Target = Target;
  if (I.isCall())
    if (LibraryEntry *Callee = I.isIndirect() ? libraryAt(Target) : P.Library)
      E.Library = Callee->first();

  heap::Scope Own(heap::Scope::Simulator);
  for (Observer *O : Opts.Observers)
    if (Error Problem = O->executed(E))
      process::fail(toString(std::move(Problem)));
}

/// A library function waits for each line, and then works through its bytes.
/// \p SpareBytes is how many more bytes the cycles so far have room for.
[[gnu::always_inline]] inline void
Timing::touchRange(MemoryRange Range, uint32_t Site, uint32_t &SpareBytes) {
  EventCounts &Counted = *Calling.Counted;
  uint32_t Line = MD.DataCache.Line, Rate = MD.LibraryBytesPerCycle;
  uint64_t Now = Cycles, Work = 0, Lookups = 0;
  for (uint64_t At = Range.Address, End = At + Range.Bytes; At != End;
       ++Lookups) {
    if (MD.DataCache.Size) {
      uint64_t Start = physicalAddress(At) & -uint64_t(Line);
      if (Memory.kind() == MemoryKind::Simple)
        Memory.accessSimply(Start, Now, Counted);
      else
        MemorySystem::waitUntil(
            Memory.access(Start, Range.IsWrite, Site, Now, Counted), Now,
            Counted);
    }
    uint32_t Bytes = std::min(End - At, Line - (At & (Line - 1)));
    uint32_t Due = Bytes + Rate - 1 - SpareBytes;
    uint32_t Taken =
        isPowerOf2_32(Rate) ? Due >> countr_zero(Rate) : Due / Rate;
    SpareBytes += Taken * Rate - Bytes;
    At += Bytes;
    Work += Taken;
    Now += Taken;
  }
  Counted.Events[DataLookup] += Lookups;
  Counted.Stalls[LibraryStall] += Work;
  Calling.Use->Cycles += Work;
  Calling.Use->CacheCycles += Now - Work - std::exchange(Cycles, Now);
}

void Timing::libraryTouched(ArrayRef<MemoryRange> Ranges) {
  if (!MD.LibraryBytesPerCycle)
    return;
  uint32_t SpareBytes = 0, Site = Calling.Site;
  bool IsObserved = !Opts.Observers.empty() && Calling.Use != &IgnoredUse;
  for (MemoryRange Range : Ranges) {
    StallCycles Before;
    if (IsObserved)
      Before = Calling.Counted->Stalls;
    touchRange(Range, Site++, SpareBytes);
    if (!IsObserved)
      continue;
    MemoryRange Physical = Range;
    if (Range.Bytes)
      Physical.Address = physicalAddress(Range.Address);
    heap::Scope Own(heap::Scope::Simulator);
    for (Observer *O : Opts.Observers)
      O->libraryTouched(Physical, since(Before, Calling.Counted->Stalls));
  }
}
