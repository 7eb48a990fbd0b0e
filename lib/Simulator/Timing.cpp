#include "Timing.h"
#include "CodeAddresses.h"
#include "Process.h"
#include "rbc/Simulator/Heap.h"

using namespace llvm;
using namespace rbc::machine;

/// Also keeps Memo::Runs from overflowing.
static constexpr uint64_t CheckpointInterval = 1 << 28;

Timing::Timing(ArrayRef<Routine> Routines, const Image &Loaded,
               const Description &MD, const RunOptions &Opts)
    : MispredictPenalty(MD.MispredictPenalty), Branches(MD.PredictorEntries),
      History(MD), Returns(MD.ReturnStackEntries), Memory(MD),
      HasMarkers(Loaded.uses(StartMarker)), Loaded(Loaded), MD(MD), Opts(Opts),
      BlockAddresses(placeCode(Routines)) {
  number(Pipeline(MD));
  updateMeasuring();
  for (auto [B, Address] : BlockAddresses)
    CodeFits &= (Address + B->Code.size()) * InstructionBytes <=
                MD.InstructionCache.Size;
}

void Timing::enterMeasured(Timing *T, uint64_t Frame) {
  T->MeasuredFrame = std::max(T->MeasuredFrame, Frame);
  T->updateMeasuring();
}

void Timing::resumeFrame(Timing *T, uint64_t Frame) {
  if (Frame > T->MeasuredFrame)
    T->MeasuredFrame = 0;
  T->updateMeasuring();
}

static Step::Kind kindOf(const Instr &I) {
  if (I.isAccess())
    return I.Op == Opcode::Load ? Step::Load : Step::Store;
  if (I.isExit())
    return I.Op == Opcode::Branch ? Step::Branch : Step::Transfer;
  return Step::Plain;
}

BlockTiming &Timing::timingOf(const Routine &R, unsigned Number) {
  auto [Entry, IsNew] = Blocks.try_emplace({&R, Number});
  BlockTiming &Own = Entry->second;
  if (!IsNew)
    return Own;
  const Block &B = R.Blocks[Number];
  Own.In = &R;
  Own.Number = Number;
  Own.Address = BlockAddresses.at(&B);
  Own.Counted.resize(B.Code.size());
  for (auto [Position, I] : enumerate(B.Code)) {
    uint32_t First = Own.Registers.size();
    append_range(Own.Registers, I.results());
    for (Operand O : I.sources())
      if (std::optional<Reg> X = O.readsRegister())
        Own.Registers.push_back(*X);
    uint64_t Mask = 0;
    for (Reg X : drop_begin(Own.Registers, First))
      Mask |= PendingLoads::maskOf(X);
    uint64_t Address = (Own.Address + Position) * InstructionBytes;
    if (I.isAccess())
      Own.Accesses.push_back(
          {uint32_t(Own.Address + Position),
           I.Op == Opcode::Store ? Cache::Writing : Cache::Reading});
    bool StartsLine = MD.InstructionCache.Size &&
                      (!Position || Address % MD.InstructionCache.Line == 0);
    Own.Steps.push_back({kindOf(I), StartsLine,
                         uint8_t(Own.Registers.size() - First), 1, First,
                         Mask});
  }
  uint8_t Skip = 1;
  for (Step &S : reverse(Own.Steps)) {
    S.Skip = Skip;
    Skip = S.Is != Step::Plain || S.StartsLine
               ? 1
               : SaturatingAdd<uint8_t>(Skip, 1);
  }
  return Own;
}

LibraryEntry &Timing::libraryFunction(StringRef Name) {
  bool IsMarker = Name == StartMarker || Name == StopMarker;
  return *Library
              .try_emplace(
                  Name, LibraryFunction{IsMarker ? 0 : MD.libraryCycles(Name)})
              .first;
}

/// Null if the direct \p Call stays within the program.
LibraryEntry *Timing::libraryCalledBy(const Instr &Call) {
  uint64_t Callee = Loaded.valueOf(*Call.Uses[0].symbol());
  if (space::contains(Callee))
    return nullptr;
  // The library may have several names for one address.
  StringRef Name = calleeName(Call);
  return &libraryFunction(Name.empty() ? Loaded.libraryName(Callee) : Name);
}

Path &Timing::addPath(const Routine &R, unsigned Number, unsigned Length,
                      bool IsTaken) {
  Path &P = Paths.emplace_back();
  P.Owner = this;
  P.Block = &timingOf(R, Number);
  P.Code = ArrayRef(R.Blocks[Number].Code).take_front(Length);
  P.IsTaken = IsTaken;

  uint32_t First = P.Block->Address;
  P.Last = First + Length - 1;
  // A first pass is never fast, and code that fits is never evicted after it.
  if (MD.InstructionCache.Size && Length && !CodeFits) {
    const Cache &Code = Memory.Instructions;
    P.FirstLine = Code.lineOf(uint64_t(First) * InstructionBytes);
    P.EndLine = Code.lineOf(uint64_t(P.Last) * InstructionBytes) + 1;
  }
  for (const Step &S : ArrayRef(P.Block->Steps).take_front(Length))
    P.Registers |= S.Registers;
  if (MD.DataCache.Size)
    P.Accesses =
        ArrayRef(P.Block->Accesses)
            .take_front(count_if(P.Code, std::mem_fn(&Instr::isAccess)));
  for (auto [Position, I] : enumerate(P.Code.drop_back(IsTaken)))
    if (I.Op == Opcode::Branch && MD.Predicts != Predictor::Perfect)
      P.NotTaken.push_back({uint32_t(First + Position)});
  if (IsTaken && P.Code.back().isCall() && !P.Code.back().isIndirect())
    P.Library = libraryCalledBy(P.Code.back());
  P.PushesReturn =
      IsTaken && P.Code.back().Op == Opcode::Call && MD.ReturnStackEntries;
  P.Leave = handlerFor(P);
  return P;
}

uint32_t Timing::number(Pipeline State) {
  auto [Entry, IsNew] = StateNumbers.try_emplace(State.key(), States.size());
  if (IsNew)
    States.push_back(std::move(State));
  return Entry->second;
}

Transition Timing::computeTransition(const Path &P, uint32_t From) {
  Pipeline Machine = States[From];
  int Start = Machine.lastCycle();
  Transition T{&P, From, 0, {}, {}};
  Counts &Each = T.Each;
  Each.UnitCycles.resize(MD.Units.size());
  Each.Instructions = P.Code.size();
  for (const Instr &I : P.Code) {
    Pipeline::Issue At = Machine.issue(I);
    T.Issues.push_back({uint32_t(At.Cycle - Start), uint16_t(At.BranchStalls),
                        uint16_t(At.OperandStalls), uint16_t(At.UnitStalls)});
    Each.Stalls[OperandStall] += At.OperandStalls;
    Each.Stalls[UnitStall] += At.UnitStalls;
    Each.Stalls[BranchSlotStall] += At.BranchStalls;
    for (UnitUse Use : *At.Units)
      ++Each.UnitCycles[Use.Unit];
    Each.Events[DataLookup] += I.isAccess();
    Each.Events[Prediction] += I.Op == Opcode::Branch || I.isIndirect();
  }
  Each.Cycles = Machine.lastCycle() - Start;

  if (P.IsTaken)
    Machine.redirect();
  Machine.rebase();
  T.To = number(std::move(Machine));
  return T;
}

/// Puts the transition from the current state into one of \p P's memos.
void Timing::loadMemo(Path &P, unsigned Memo) {
  P.HasRun = true;
  Transition *&T = P.Transitions[Memo];
  if (T)
    T->Runs += P.Memos[Memo].Runs;
  T = KnownTransitions.lookup({&P, State});
  if (!T) {
    heap::Scope Own(heap::Scope::Simulator);
    T = KnownTransitions[{&P, State}] =
        &Transitions.emplace_back(computeTransition(P, State));
  }
  P.Memos[Memo] = {State, T->To, uint32_t(T->Each.Cycles), 0};
}

void Timing::flushMemos() {
  for (Path &P : Paths)
    for (auto [M, T] : zip_equal(P.Memos, P.Transitions))
      if (T)
        T->Runs += std::exchange(M.Runs, 0);
}

void Timing::checkpoint() {
  if (Cycles > Opts.CycleLimit)
    process::stop();
  heap::Scope Own(heap::Scope::Simulator);
  flushMemos();
  if (Opts.Progress)
    Opts.Progress(Cycles);
  NextCheckpoint = std::min(Cycles + CheckpointInterval, Opts.CycleLimit) + 1;
}
