// A load that waits for a store is made twice. The early one may rise above the
// store, and takes the load's readers with it. A branch then compares the two.
//
//   store [p], a              t = load.early [q]
//   x = load [q]              y = mul t, 3
//   y = mul x, 3      =>      store [p], a
//   ...                       x = load [q]
//                             branch.ne t, x, slow      slow: y = mul x, 3
//                             ...                             ...
//
// The real load keeps its place and its fault, so the result is right whatever
// the early one gives. Each recovery block falls into the next, so a block's
// code is copied at most once.

#include "EarlyLoads.h"
#include "Renaming.h"
#include "rbc/Schedule/ListScheduler.h"

using namespace llvm;
using namespace rbc::machine;

/// Each trial schedules the whole block, so a block gets only so many, and
/// fewer if they gain nothing.
static constexpr unsigned MaxTrials = 16, MaxFailures = 8;
/// The cycles that an early load must save, each time that its block runs.
static constexpr double MinSaving = 0.25;
static constexpr double ConflictProbability = 0.001;

namespace {

/// A load and its first reader, by their positions in the block as it was.
struct Candidate {
  unsigned Load, Reader;
};

class EarlyLoader {
public:
  EarlyLoader(Routine &R, MemoryOracle &Memory, const Description &MD)
      : R(R), Live(R), Context{MD, Live, Memory, rbc::SuperblockOpt} {}
  void improve(unsigned Number);

private:
  Instr earlyCopy(Instr Load) const;
  /// By a store that is unlikely to matter.
  bool waitsForUnlikelyStore(ArrayRef<Instr> Code, unsigned Position) const;
  SmallVector<Candidate> findCandidates(ArrayRef<Instr> Code) const;
  bool rewrite(Block &B, Candidate C, unsigned Recovery) const;
  double cycles(Block B) const;

  Routine &R;
  Liveness Live;
  SchedulingContext Context;
};

} // namespace

/// The positions of those that read what the load at \p Position gives, and
/// that could read another register.
static SmallVector<unsigned> readersOf(ArrayRef<Instr> Code,
                                       unsigned Position) {
  Reg X = Code[Position].Defs[0];
  SmallVector<unsigned> Readers;
  while (++Position != Code.size()) {
    const Instr &I = Code[Position];
    if (I.Op != Opcode::Check && !I.hasFixedOperands() &&
        is_contained(I.Uses, Operand::reg(X)))
      Readers.push_back(Position);
    if (is_contained(I.Defs, X))
      break;
  }
  return Readers;
}

/// Nothing checks it, so it never faults.
Instr EarlyLoader::earlyCopy(Instr Load) const {
  Load.Id = 0;
  Load.Early = true;
  Load.Silent = Load.MayFault;
  Load.Deferred = Load.Silent && Context.MD.Speculates == Speculation::Sentinel;
  return Load;
}

bool EarlyLoader::waitsForUnlikelyStore(ArrayRef<Instr> Code,
                                        unsigned Position) const {
  const Instr &Load = Code[Position];
  for (const Instr &I : reverse(Code.take_front(Position)))
    if (I.Op == Opcode::Store && Context.Memory.mayOverlap(I, Load))
      return !Context.Memory.likelyOverlap(I, Load);
  return false;
}

/// Latest reader first. A recovery block must not start between guarded writes.
SmallVector<Candidate> EarlyLoader::findCandidates(ArrayRef<Instr> Code) const {
  SmallVector<Candidate> Found;
  for (unsigned Position = Code.size();
       Position-- && !Code[Position].isGuarded();) {
    const Instr &Load = Code[Position];
    if (Load.Op != Opcode::Load || Load.Ordered || Load.Uses[0].isSlot() ||
        fileOf(Load.Defs[0]) != IntegerFile)
      continue;
    // Effects wait for the comparison anyway.
    SmallVector<unsigned> Readers = readersOf(Code, Position);
    if (!all_of(Readers, [&](unsigned At) { return Code[At].hasEffect(); }) &&
        waitsForUnlikelyStore(Code, Position))
      Found.push_back({Position, Readers.front()});
  }
  stable_sort(Found,
              [](Candidate A, Candidate B) { return A.Reader > B.Reader; });
  Found.erase(Found.begin(),
              Found.end() - std::min<size_t>(Found.size(), MaxTrials));
  return Found;
}

/// Fails if there is no register for the early load.
bool EarlyLoader::rewrite(Block &B, Candidate C, unsigned Recovery) const {
  std::vector<Instr> &Code = B.Code;
  size_t Load =
      find_if(Code, [&](const Instr &I) { return I.Id == C.Load + 1; }) -
      Code.begin();
  Reg X = Code[Load].Defs[0];
  SmallVector<unsigned> Readers = readersOf(Code, Load);

  // A store comes before the load, so that is not the first instruction.
  std::vector<PhysicalRegisters> Taken = takenRegisters(B, Live);
  PhysicalRegisters Busy;
  for (size_t At = Load - 1; At != Readers.back(); ++At)
    Busy |= Taken[At];
  Reg EarlyValue = makeReg(IntegerFile, 0);
  while (Busy[EarlyValue])
    if (Convention(Context.MD).isCalleeSaved(EarlyValue += NumFiles))
      return false;

  for (unsigned At : Readers)
    replace(Code[At].Uses, Operand::reg(X), Operand::reg(EarlyValue));
  Instr Test(Opcode::Branch, {}, {Operand::reg(EarlyValue), Operand::reg(X)});
  Test.Target = Recovery;
  Test.Probability = ConflictProbability;
  // The load may be speculated, and the recovery block has its sentinel.
  Test.TakenIfTagged = Context.MD.Speculates == Speculation::Sentinel;
  Code.insert(Code.begin() + Readers.front(), Test);
  Code.insert(Code.begin() + Load, earlyCopy(Code[Load]))->Defs = {EarlyValue};
  return true;
}

double EarlyLoader::cycles(Block B) const {
  renameLocalValues(B, Live, Context.MD);
  scheduleBlock(B, {}, Context);
  return expectedCycles(B);
}

void EarlyLoader::improve(unsigned Number) {
  SmallVector<Candidate> Candidates = findCandidates(R.Blocks[Number].Code);
  if (Candidates.empty())
    return;
  for (auto [Position, I] : enumerate(R.Blocks[Number].Code))
    I.Id = Position + 1;
  // What no recovery block holds yet.
  Block Front = R.Blocks[Number];
  double Cycles = cycles(Front);
  unsigned Failures = 0;
  for (Candidate C : Candidates) {
    Block Recovery = Front, Trial = R.Blocks[Number];
    Recovery.Code.erase(Recovery.Code.begin(),
                        Recovery.Code.begin() + C.Reader);
    Recovery.Frequency *= ConflictProbability;
    unsigned RecoveryNumber = R.Blocks.size();
    Live.add(RecoveryNumber, Recovery);
    double After = rewrite(Trial, C, RecoveryNumber) ? cycles(Trial) : Cycles;
    if (After > Cycles - MinSaving) {
      if (++Failures == MaxFailures)
        return;
      continue;
    }
    Cycles = After;
    R.Blocks[Number] = std::move(Trial);
    R.Blocks.push_back(std::move(Recovery));
    Front.Code.erase(Front.Code.begin() + C.Reader, Front.Code.end());
    Front.Cases.clear();
    Front.Next = RecoveryNumber;
  }
}

void rbc::machine::addEarlyLoads(Routine &R,
                                 function_ref<bool(const Block &)> IsWanted,
                                 MemoryOracle &Memory, const Description &MD) {
  if (MD.Speculates < Speculation::General)
    return;
  EarlyLoader Loader(R, Memory, MD);
  for (unsigned Number = 0, End = R.Blocks.size(); Number != End; ++Number)
    if (IsWanted(R.Blocks[Number]) && !R.Blocks[Number].Interval)
      Loader.improve(Number);
}
