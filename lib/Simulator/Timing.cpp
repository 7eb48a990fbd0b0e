#include "Timing.h"
#include "AddressSpace.h"
#include "CodeAddresses.h"
#include "Process.h"
#include "rbc/Machine/Listing.h"
#include "rbc/Simulator/Heap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc::machine;

/// Also keeps Memo::Runs from overflowing.
static constexpr uint64_t CheckpointInterval = 1 << 28;
static constexpr uint64_t FirstFrame = uint64_t(1) << 62;
static constexpr StringRef UnknownFunction = "(unnamed)";

static bool isSimulated(uint64_t Callee) { return space::contains(Callee); }

static bool isIndirect(const Instr &I) {
  return I.Op == Opcode::JumpIndirect || (I.isCall() && I.Uses[0].isReg());
}

void Counts::add(const Counts &Other, uint64_t Times) {
  for (uint64_t Counts::*Field :
       {&Counts::Cycles, &Counts::Instructions, &Counts::Branches,
        &Counts::Mispredicts, &Counts::InstructionMisses, &Counts::Accesses,
        &Counts::DataMisses})
    this->*Field += Other.*Field * Times;
  for (auto [Sum, Stalled] : zip_equal(Stalls, Other.Stalls))
    Sum += Stalled * Times;
  UnitCycles.resize(std::max(UnitCycles.size(), Other.UnitCycles.size()));
  for (auto [Sum, Busy] : zip(UnitCycles, Other.UnitCycles))
    Sum += Busy * Times;
}

Timing::Timing(ArrayRef<Routine> Routines, const Image &Loaded,
               const Description &MD, const RunOptions &Opts)
    : MispredictPenalty(MD.MispredictPenalty),
      Instructions(MD.InstructionCache), Data(MD.DataCache),
      Branches(MD.PredictorEntries), Loaded(Loaded), MD(MD), Opts(Opts),
      BlockAddresses(placeCode(Routines)) {
  number(Pipeline(MD));
}

/// Counts a pass whose memo is at hand, and whose accesses have been made.
template <Timing::Ending Kind>
[[gnu::always_inline]] inline void Timing::finish(Path &P, Path::Memo &M,
                                                  uint64_t Target) {
  unsigned Wrong = 0;
  for (uint32_t Branch : P.NotTaken)
    Wrong += Branches.notTaken(Branch);
  if (Kind == Conditional)
    Wrong += Branches.taken(P.Last);
  if (Kind == Indirect && MD.Predicts == Predictor::Btb)
    Wrong += Branches.wentTo(P.Last, Target);
  P.Mispredicts += Wrong;
  ++M.Runs;
  State = M.To;
  Cycles += M.Cycles + Wrong * MispredictPenalty;
  if (Kind == Indirect && P.EndsInCall && !isSimulated(Target))
    return callLibrary(P, Target);
  if (LLVM_UNLIKELY(Cycles >= NextCheckpoint))
    checkpoint();
}

template <Timing::Ending Kind>
[[gnu::noinline]] void Timing::leave(Path *P, const uint64_t *Addresses,
                                     uint64_t Target) {
  Timing &T = *P->Owner;
  if (T.Opts.Trace)
    T.trace(*P, Addresses, Target);
  Path::Memo &M = P->Memos[T.State % P->Memos.size()];
  if (M.From != T.State)
    T.recall(*P, M);
  for (uint64_t Line = P->FirstLine; Line != P->EndLine; ++Line)
    if (!T.Instructions.access(Line)) {
      ++P->InstructionMisses;
      T.Cycles += T.MD.InstructionCache.Penalty;
    }
  for (uint64_t Address : ArrayRef(Addresses, P->NumAccesses))
    if (Address == space::Nullified) {
      ++P->Nullified;
    } else if (!T.Data.isNewest(T.Data.lineOf(Address)) &&
               !T.Data.access(T.Data.lineOf(T.physicalAddress(Address)))) {
      ++P->DataMisses;
      T.Cycles += T.MD.DataCache.Penalty;
    }
  T.finish<Kind>(*P, M, Target);
}

/// The same, for the usual pass that changes neither cache. It makes no call,
/// so it needs no frame.
template <Timing::Ending Kind>
void Timing::leaveQuickly(Path *P, const uint64_t *Addresses, uint64_t Target) {
  Timing &T = *P->Owner;
  Path::Memo &M = P->Memos[T.State % P->Memos.size()];
  if (LLVM_UNLIKELY(M.From != T.State))
    return leave<Kind>(P, Addresses, Target);
  for (uint64_t Line = P->FirstLine; Line != P->EndLine; ++Line)
    if (LLVM_UNLIKELY(!T.Instructions.isNewest(Line)))
      return leave<Kind>(P, Addresses, Target);
  for (uint64_t Address : ArrayRef(Addresses, P->NumAccesses))
    if (LLVM_UNLIKELY(!T.Data.isNewest(T.Data.lineOf(Address))))
      return leave<Kind>(P, Addresses, Target);
  T.finish<Kind>(*P, M, Target);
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

  Ending Kind = Direct;
  if (IsTaken) {
    const Instr &Exit = P.Code.back();
    P.EndsInCall = Exit.isCall();
    if (isIndirect(Exit))
      Kind = Indirect;
    else if (Exit.Op == Opcode::Branch && HasBuffer)
      Kind = Conditional;
    else if (Exit.isCall() &&
             !isSimulated(Loaded.valueOf(*Exit.Uses[0].symbol())))
      P.Library = calleeName(Exit).empty() ? UnknownFunction : calleeName(Exit);
  }
  static constexpr Path::Handler *Handlers[][2] = {
      {leaveQuickly<Direct>, leave<Direct>},
      {leaveQuickly<Conditional>, leave<Conditional>},
      {leaveQuickly<Indirect>, leave<Indirect>}};
  P.Leave = Handlers[Kind][Opts.Trace != nullptr];
  return P;
}

/// The libraries' own data lies at another address in each run. The order in
/// which its pages are first touched does not change.
uint64_t Timing::physicalAddress(uint64_t Address) {
  if (space::contains(Address))
    return Address;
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
  if (Cycles >= NextCheckpoint)
    checkpoint();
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
    if (I.Op != Opcode::Branch && !isIndirect(I))
      continue;
    ++Each.Branches;
    // A static predictor takes the branches that go backward.
    bool IsTaken = P.IsTaken && &I == &P.Code.back();
    Each.Mispredicts +=
        MD.Predicts == Predictor::Static &&
        (isIndirect(I) ||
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

void Timing::trace(const Path &P, const uint64_t *Addresses, uint64_t Target) {
  heap::Scope Own(heap::Scope::Simulator);
  raw_ostream &OS = *Opts.Trace;
  auto Name = [](Operand O) {
    return O.readsRegister() ? registerName(*O.readsRegister()) : "-";
  };
  for (auto [Position, I] : enumerate(P.Code)) {
    OS << (P.Last + 1 - P.Code.size() + Position) * InstructionBytes << '\t'
       << nameOf(I.Class) << '\t'
       << join(map_range(I.results(), registerName), ",") << '\t'
       << join(map_range(I.sources(), Name), ",") << '\t';
    bool IsTaken = P.IsTaken && &I == &P.Code.back();
    if (I.isAccess() && *Addresses++ != space::Nullified)
      OS << "access " << physicalAddress(Addresses[-1]);
    else if (I.Op == Opcode::Branch)
      OS << (IsTaken ? "taken " : "not-taken ")
         << BlockAddresses.at(&P.In->Blocks[I.Target]) * InstructionBytes;
    else if (isIndirect(I))
      OS << "indirect " << Target;
    else if (IsTaken)
      OS << "direct";
    OS << '\t';
    if (I.isCall() && !P.Library.empty())
      OS << P.Library;
    else if (I.isCall() && isIndirect(I) && !isSimulated(Target))
      OS << (Loaded.libraryName(Target).empty() ? UnknownFunction
                                                : Loaded.libraryName(Target));
    OS << '\t' << toString(I, *P.In) << '\n';
  }
}

Statistics Timing::statistics() {
  std::map<std::pair<const Routine *, unsigned>, BlockStatistics> Blocks;
  auto BlockOf = [&](const Path &P) -> BlockStatistics & {
    return Blocks.try_emplace({P.In, P.Block}, BlockStatistics{P.In, P.Block})
        .first->second;
  };
  StringMap<uint64_t> LibraryCalls;
  for (auto &[Address, Called] : Callees) {
    StringRef Name = Loaded.libraryName(Address);
    LibraryCalls[Name.empty() ? UnknownFunction : Name] += Called.Calls;
  }
  for (Path &P : Paths) {
    for (Path::Memo &M : P.Memos)
      settle(P, M);
    Counts Dynamic;
    Dynamic.Mispredicts = P.Mispredicts;
    Dynamic.InstructionMisses = P.InstructionMisses;
    Dynamic.DataMisses = P.DataMisses;
    Dynamic.Stalls[MispredictStall] = P.Mispredicts * MD.MispredictPenalty;
    Dynamic.Stalls[InstructionMissStall] =
        P.InstructionMisses * MD.InstructionCache.Penalty;
    Dynamic.Stalls[DataMissStall] = P.DataMisses * MD.DataCache.Penalty;
    Dynamic.Stalls[LibraryStall] = P.LibraryCycles;
    Dynamic.Cycles = sum_of(Dynamic.Stalls);
    BlockOf(P).Total.add(Dynamic);
  }
  for (auto &[Key, T] : Transitions) {
    auto [P, From] = Key;
    BlockStatistics &B = BlockOf(*P);
    B.Total.add(T.Each, T.Runs);
    B.Runs += T.Runs;
    if (T.Runs > B.UsualRuns) {
      B.UsualRuns = T.Runs;
      B.UsualState = States[From];
      B.UsualLength = P->Code.size();
    }
    if (!P->Library.empty() && T.Runs)
      LibraryCalls[P->Library] += T.Runs;
  }

  for (const Path &P : Paths)
    BlockOf(P).Total.Accesses -= P.Nullified;

  Statistics Result;
  for (BlockStatistics &B : make_second_range(Blocks))
    if (B.Runs)
      Result.Blocks.push_back(std::move(B));
  for (auto &[Name, Calls] : LibraryCalls)
    Result.Library[Name.str()] = {Calls, Calls * MD.libraryCycles(Name)};
  return Result;
}
