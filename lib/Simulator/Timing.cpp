#include "Timing.h"
#include "AddressSpace.h"
#include "CodeAddresses.h"
#include "Process.h"
#include "rbc/Simulator/Heap.h"

using namespace llvm;
using namespace rbc::machine;

/// Also keeps Memo::Runs from overflowing.
static constexpr uint64_t CheckpointInterval = 1 << 28;
static constexpr uint64_t FirstFrame = uint64_t(1) << 62;

Timing::Timing(ArrayRef<Routine> Routines, const Image &Loaded,
               const Description &MD, const RunOptions &Opts)
    : MispredictPenalty(MD.MispredictPenalty),
      Instructions(MD.InstructionCache), Data(MD.DataCache),
      Branches(MD.PredictorEntries), Loaded(Loaded), MD(MD), Opts(Opts),
      BlockAddresses(placeCode(Routines)) {
  number(Pipeline(MD));
}

[[gnu::always_inline]] inline void Timing::fetch(Path &P) {
  for (uint64_t Line = P.FirstLine, End = P.EndLine; Line != End; ++Line)
    if (LLVM_UNLIKELY(!Instructions.isNewest(Line)) &&
        !Instructions.access(Line)) {
      ++P.InstructionMisses;
      Cycles += MD.InstructionCache.Penalty;
    }
}

[[gnu::always_inline]] inline void Timing::access(Path &P,
                                                  const uint64_t *Addresses) {
  for (uint64_t Address : ArrayRef(Addresses, P.NumAccesses)) {
    if (LLVM_LIKELY(Data.isNewest(Data.lineOf(Address))))
      continue;
    if (Address == space::Nullified) {
      ++P.Nullified;
      continue;
    }
    bool Missed = !Data.access(Data.lineOf(physicalAddress(Address)));
    P.DataMisses += Missed;
    Cycles += Missed * MD.DataCache.Penalty;
  }
}

template <Timing::Ending Kind, bool IsTraced>
void Timing::leave(Path *P, const uint64_t *Addresses, uint64_t Target) {
  Timing &T = *P->Owner;
  if (IsTraced)
    T.trace(*P, Addresses, Target);
  Path::Memo &M = P->Memos[T.State % P->Memos.size()];
  if (LLVM_UNLIKELY(M.From != T.State))
    T.recall(*P, M);
  T.fetch(*P);
  T.access(*P, Addresses);

  unsigned Wrong = 0;
  for (uint32_t Branch : P->NotTaken)
    Wrong += T.Branches.notTaken(Branch);
  if (Kind == Conditional)
    Wrong += T.Branches.taken(P->Last);
  if (Kind == Indirect && T.MD.Predicts == Predictor::Btb)
    Wrong += T.Branches.wentTo(P->Last, Target);
  P->Mispredicts += Wrong;

  ++M.Runs;
  T.State = M.To;
  T.Cycles += M.Cycles + Wrong * T.MispredictPenalty;
  if (Kind == Indirect && P->EndsInCall && !space::contains(Target))
    T.callLibrary(*P, Target);
  if (LLVM_UNLIKELY(T.Cycles >= T.NextCheckpoint))
    T.checkpoint();
}

template <Timing::Ending Kind> Path::Handler *Timing::handler() const {
  return Opts.Trace ? leave<Kind, true> : leave<Kind, false>;
}

/// Empty if the direct \p Call stays within the program.
StringRef Timing::libraryCalledBy(const Instr &Call) const {
  uint64_t Callee = Loaded.valueOf(*Call.Uses[0].symbol());
  if (space::contains(Callee))
    return {};
  // The library may have several names for one address.
  StringRef Name = calleeName(Call);
  return Name.empty() ? Loaded.libraryName(Callee) : Name;
}

Path &Timing::addPath(const Routine &R, unsigned Number, unsigned Length,
                      bool IsTaken) {
  const Block &B = R.Blocks[Number];
  Path &P = Paths.emplace_back();
  P.Owner = this;
  P.In = &R;
  P.Block = Number;
  P.Code = ArrayRef(B.Code).take_front(Length);
  P.IsTaken = IsTaken;

  uint32_t First = BlockAddresses.at(&B);
  P.Last = First + Length - 1;
  if (MD.InstructionCache.Size && Length) {
    P.FirstLine = Instructions.lineOf(uint64_t(First) * InstructionBytes);
    P.EndLine = Instructions.lineOf(uint64_t(P.Last) * InstructionBytes) + 1;
  }
  bool HasBuffer = MD.Predicts == Predictor::Btb;
  for (auto [Position, I] : enumerate(P.Code.drop_back(IsTaken))) {
    P.NumAccesses += I.isAccess() && MD.DataCache.Size;
    if (I.Op == Opcode::Branch && HasBuffer)
      P.NotTaken.push_back(First + Position);
  }

  P.Leave = handler<Direct>();
  if (!IsTaken)
    return P;
  const Instr &Exit = P.Code.back();
  P.EndsInCall = Exit.isCall();
  if (Exit.isIndirect())
    P.Leave = handler<Indirect>();
  else if (Exit.Op == Opcode::Branch && HasBuffer)
    P.Leave = handler<Conditional>();
  else if (Exit.isCall())
    P.Library = libraryCalledBy(Exit);
  return P;
}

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

[[gnu::noinline]] void Timing::callLibrary(Path &P, uint64_t Target) {
  auto Found = Callees.find(Target);
  if (Found == Callees.end()) {
    heap::Scope Own(heap::Scope::Simulator);
    unsigned Cost = MD.libraryCycles(Loaded.libraryName(Target));
    Found = Callees.try_emplace(Target, Callee{Cost, 0}).first;
  }
  ++Found->second.Calls;
  P.LibraryCycles += Found->second.Cycles;
  Cycles += Found->second.Cycles;
  State = 0;
}

uint32_t Timing::number(Pipeline State) {
  auto [Entry, IsNew] = StateNumbers.try_emplace(State.key(), States.size());
  if (IsNew)
    States.push_back(std::move(State));
  return Entry->second;
}

Timing::Transition Timing::workOut(const Path &P, uint32_t From) {
  Pipeline Machine = States[From];
  Counts Each;
  Each.UnitCycles.resize(MD.Units.size());
  Each.Instructions = P.Code.size();
  for (const Instr &I : P.Code) {
    Pipeline::Issue Issued = Machine.issue(I);
    Each.Stalls[OperandStall] += Issued.OperandStalls;
    Each.Stalls[UnitStall] += Issued.UnitStalls;
    Each.Stalls[BranchSlotStall] += Issued.BranchStalls;
    for (UnitUse Use : *Issued.Units)
      ++Each.UnitCycles[Use.Unit];
    Each.Accesses += I.isAccess();
    if (I.Op != Opcode::Branch && !I.isIndirect())
      continue;
    ++Each.Branches;
    // A static predictor takes the branches that go backward.
    bool IsTaken = P.IsTaken && &I == &P.Code.back();
    Each.Mispredicts +=
        MD.Predicts == Predictor::Static &&
        (I.isIndirect() ||
         IsTaken != (BlockAddresses.at(&P.In->Blocks[I.Target]) <=
                     BlockAddresses.at(&P.In->Blocks[P.Block])));
  }
  Each.Stalls[MispredictStall] = Each.Mispredicts * MD.MispredictPenalty;
  if (!P.Library.empty())
    Each.Stalls[LibraryStall] = MD.libraryCycles(P.Library);
  Each.Cycles = Machine.lastCycle() - States[From].lastCycle() +
                Each.Stalls[MispredictStall] + Each.Stalls[LibraryStall];

  if (P.IsTaken)
    Machine.redirect();
  Machine.rebase();
  return {P.Library.empty() ? number(std::move(Machine)) : 0, Each};
}

void Timing::settle(Path &P, Path::Memo &M) {
  if (M.Runs)
    Transitions.find({&P, M.From})->second.Runs += std::exchange(M.Runs, 0);
}

[[gnu::noinline]] void Timing::recall(Path &P, Path::Memo &M) {
  settle(P, M);
  auto *Found = Transitions.find({&P, State});
  if (Found == Transitions.end()) {
    heap::Scope Own(heap::Scope::Simulator);
    Found = Transitions.insert({{&P, State}, workOut(P, State)}).first;
  }
  M = {State, Found->second.To, uint32_t(Found->second.Each.Cycles), 0};
}

[[gnu::noinline]] void Timing::checkpoint() {
  if (Cycles > Opts.CycleLimit)
    process::stop();
  heap::Scope Own(heap::Scope::Simulator);
  for (Path &P : Paths)
    for (Path::Memo &M : P.Memos)
      settle(P, M);
  if (Opts.Progress)
    Opts.Progress(Cycles);
  NextCheckpoint = std::min(Cycles + CheckpointInterval, Opts.CycleLimit) + 1;
}
