// Decides which loops to pipeline.
//
//   for each inner loop:
//     trip = the likeliest way round it, as a superblock
//     from the lower bound up: find a modulo schedule that fits the registers
//     keep it if, at the loop's usual trip count, it beats the list schedule
//
// A side exit of the pipelined code leads into the loop's old blocks, and those
// back to the prologue.

#include "Pipeliner.h"
#include "Layout.h"
#include "LoopTrace.h"
#include "rbc/Schedule/Checkers.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace rbc::machine;

static constexpr char RemarkName[] = "rbc-pipeline";

static constexpr size_t MaxTripLength = 2 * MaxBlockLength;
static constexpr size_t MaxExpandedSize = 6000;
/// How many intervals are tried.
static constexpr unsigned MaxAttempts = 32;
/// Colouring may need a few more registers than there are live values.
static constexpr unsigned SpareRegisters = 4;
/// A pipelined loop must save this share of its cycles, since it also loads
/// data that no iteration needs.
static constexpr double MinSaving = 0.08;
/// It must also save this many cycles for each of its instructions, to make up
/// for their cache misses. Without a profile, a routine has this many calls.
static constexpr double MinSavingPerInstruction = 4, UnknownCalls = 1000;
static constexpr double MaxTrips = 1e6;

/// Makes each merging instruction a select, whose result can take a new name.
static void separateMerges(Routine &R, Block &Trip) {
  for (Instr &I : std::exchange(Trip.Code, {})) {
    if (!std::exchange(I.Merges, false)) {
      Trip.Code.push_back(std::move(I));
      continue;
    }
    Reg Result = I.Defs[0];
    Operand New = I.Uses[0], Old = Operand::reg(Result);
    if (I.Op != Opcode::Move || !New.isReg()) {
      New = Operand::reg(I.Defs[0] = R.newReg(fileOf(Result)));
      Instr &Computed = Trip.Code.emplace_back(I);
      if (!I.isAccess() && !I.MayFault) {
        Computed.Uses.pop_back();
        Computed.RunsIf = Guard::None;
      }
    }
    if (I.RunsIf == Guard::IfClear)
      std::swap(New, Old);
    Trip.Code.push_back({Opcode::Select, Result, {I.Uses.back(), New, Old}});
  }
}

/// Defers the faults of what the exits wait for. Nothing else need rise above
/// an exit, since the exits can rise instead.
static void deferFaults(Block &Trip) {
  DenseSet<Reg> Awaited;
  auto IsAwaited = [&](const Instr &I) {
    return I.isExit() ||
           any_of(I.Defs, [&](Reg X) { return Awaited.contains(X); });
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const Instr &I : reverse(Trip.Code))
      for (Operand O : I.Uses)
        if (O.isReg() && IsAwaited(I))
          Grew |= Awaited.insert(O.reg()).second;
  for (Instr &I : std::exchange(Trip.Code, {})) {
    I.Silent = I.Deferred = I.MayFault && !I.Ordered && IsAwaited(I);
    Trip.Code.push_back(I);
    if (I.Deferred)
      Trip.Code.push_back(Instr::check(I));
  }
}

namespace {

/// The attempt to pipeline one loop.
class Attempt {
public:
  Attempt(Routine &R, const InnerLoop &L, const SchedulingContext &Context)
      : R(R), L(L), Context(Context), Header(L.Blocks.front()) {}

  /// Gives why the loop is better left as it is, or null.
  const char *schedule();
  Error apply(unsigned &NextLap, bool Verify);
  void describe(DiagnosticInfoOptimizationBase &Remark) const;

private:
  void scheduleAcyclic(Block Listed);
  /// How many registers of \p File the loop takes.
  unsigned registers(RegFile File) const;
  bool findSchedule();
  /// The cycles that pipelining saves each time that the loop is entered.
  double saving(const LoopExpansion &Expansion) const;
  double entries() const { return Trip.Frequency / (1 + Rounds); }

  Routine &R;
  const InnerLoop &L;
  const SchedulingContext &Context;
  unsigned Header;
  SmallVector<unsigned, 8> Blocks;
  Block Trip;
  /// How often the whole trip runs before one that leaves.
  double Rounds = 0;
  /// Under the list schedule: the cycles of a trip, and of the whole loop.
  unsigned AcyclicInterval = 0;
  double AcyclicCycles = 0;

  std::optional<LoopBody> Body;
  unsigned ResourceBound = 0, RecurrenceBound = 0;
  /// The first interval that had a schedule, whether or not that fitted.
  unsigned Reached = 0;
  std::optional<ModuloSchedule> Schedule;
};

} // namespace

/// The mean of \p CyclesTo over the exits of \p Code, for a trip that leaves.
static double overExits(ArrayRef<Instr> Code,
                        function_ref<double(unsigned)> CyclesTo) {
  double Reach = 1, Sum = 0;
  for (auto [Position, I] : enumerate(Code)) {
    if (I.Probability > 0)
      Sum += Reach * I.Probability * CyclesTo(Position);
    Reach *= 1 - I.Probability;
  }
  return Reach < 1 ? Sum / (1 - Reach) : 0;
}

void Attempt::scheduleAcyclic(Block Listed) {
  scheduleBlock(Listed, Context.Live.into(Header), Context);
  for (const Instr &I : Listed.Code)
    if (!I.isFree())
      AcyclicInterval = I.Cycle + 1;
  AcyclicInterval = std::max(AcyclicInterval, RecurrenceBound);
  AcyclicCycles =
      Rounds * AcyclicInterval + overExits(Listed.Code, [&](unsigned Position) {
        return Listed.Code[Position].Cycle + 1;
      });
}

unsigned Attempt::registers(RegFile File) const {
  DenseSet<Reg> Invariant;
  for (const Instr &I : Body->Code)
    for (Operand O : I.Uses)
      if (O.isReg() && fileOf(O.reg()) == File && !Body->sourceOf(O.reg()))
        Invariant.insert(O.reg());
  return Invariant.size() + registersNeeded(*Body, *Schedule, File);
}

bool Attempt::findSchedule() {
  Convention Calls(Context.MD);
  unsigned Interval = std::max(ResourceBound, RecurrenceBound);
  for (unsigned Tries = 0;
       Tries != MaxAttempts && (!Reached || Interval < AcyclicInterval);
       ++Tries, ++Interval) {
    if (!(Schedule = scheduleModulo(*Body, Interval, Context.MD)))
      continue;
    if (!Reached)
      Reached = Interval;
    if (all_of(ArrayRef{IntegerFile, FloatFile}, [&](RegFile File) {
          return registers(File) + SpareRegisters <= Calls.numAllocatable(File);
        }))
      return true;
  }
  Schedule.reset();
  return false;
}

double Attempt::saving(const LoopExpansion &Expansion) const {
  // One cycle is for the prologue's copies.
  double Cycles = 1 + Rounds * Schedule->Interval +
                  overExits(Body->Code, [&](unsigned Node) {
                    return Expansion.cyclesToLeave(Node);
                  });
  // Each call saves and restores the callee's registers that the loop takes.
  for (RegFile File : {IntegerFile, FloatFile}) {
    int Saved = int(registers(File)) -
                int(Convention(Context.MD).numAllocatable(File) / 2);
    Cycles += 4.0 * std::max(0, Saved) / std::max(2u, Context.MD.IssueWidth) /
              std::max(1.0, entries());
  }
  return AcyclicCycles - Cycles;
}

const char *Attempt::schedule() {
  Blocks = likeliestTrip(R, L);
  if (Blocks.empty())
    return "every way round it has a call or an indirect jump";
  Trip = straighten(R, Blocks);
  if (Trip.Code.size() > MaxTripLength)
    return "it is too long";
  double Again = chanceOfEnd(Trip.Code);
  Rounds = Again < 1 ? std::min(MaxTrips, Again / (1 - Again)) : MaxTrips;

  Block Original = Trip;
  separateMerges(R, Trip);
  if (Context.speculation() == Speculation::Sentinel)
    deferFaults(Trip);
  for (auto [Position, I] : enumerate(Trip.Code))
    I.Id = Position + 1;
  Body.emplace(Trip, R.NumRegs, *L.Source, Context);
  ResourceBound = resourceBound(*Body, Context.MD);
  RecurrenceBound = recurrenceBound(*Body);
  scheduleAcyclic(std::move(Original));
  if (!findSchedule())
    return Reached ? "there are too few registers" : "no schedule was found";

  LoopExpansion Expansion(*Body, *Schedule, Context.speculation());
  if (Expansion.size() > MaxExpandedSize)
    return "it would grow too much";
  if (Context.MD.Pipelines == Pipelining::Always)
    return nullptr;
  double Saving = saving(Expansion);
  if (Saving < MinSaving * AcyclicCycles)
    return "the list schedule is as good";
  std::optional<Function::ProfileCount> Calls = R.Source->getEntryCount();
  if (Saving * entries() * (Calls ? Calls->getCount() : UnknownCalls) <
      MinSavingPerInstruction * Expansion.usualSize())
    return "it runs too rarely for so much code";
  return nullptr;
}

Error Attempt::apply(unsigned &NextLap, bool Verify) {
  double Flow = Trip.Frequency;
  for (auto [From, To] : zip(Blocks, drop_begin(Blocks))) {
    for (auto [Next, Chance] : waysOn(R.Blocks[From]))
      Flow *= Next == To ? Chance : 1;
    R.Blocks[To].Frequency = std::max(0.0, R.Blocks[To].Frequency - Flow);
  }
  PipelinedLoop Written = LoopExpansion(*Body, *Schedule, Context.speculation())
                              .write(R, Header, entries(), NextLap);
  NextLap = Written.EndLap;
  return Verify ? checkPipelining(Trip, R, Written, *L.Source, Context)
                : Error::success();
}

void Attempt::describe(DiagnosticInfoOptimizationBase &Remark) const {
  if (L.HasCalls)
    Remark << "; it has calls";
  if (!Reached)
    return;
  Remark << "; resource bound " << ore::NV("ResourceBound", ResourceBound)
         << ", recurrence bound " << ore::NV("RecurrenceBound", RecurrenceBound)
         << ", interval " << ore::NV("Interval", Reached);
  if (Schedule && Schedule->Interval != int(Reached))
    Remark << ", widened to " << ore::NV("Widened", Schedule->Interval)
           << " to fit the registers";
  Remark << ", list schedule " << ore::NV("Acyclic", AcyclicInterval);
}

Error rbc::machine::pipelineLoops(Routine &R, const SchedulingContext &Context,
                                  const LoopInfo &Loops,
                                  OptimizationRemarkEmitter &Remarks,
                                  bool Verify) {
  unsigned NextLap = 1;
  for (const InnerLoop &L : findInnerLoops(R, Loops)) {
    Attempt Loop(R, L, Context);
    const char *Refusal = Loop.schedule();
    auto Describe = [&](auto Remark, const char *Verdict) {
      Remark << Verdict << ore::NV("Function", R.Source->getName());
      if (Refusal)
        Remark << ": " << Refusal;
      Loop.describe(Remark);
      return Remark;
    };
    const BasicBlock *Header = L.Source->getHeader();
    if (Refusal) {
      Remarks.emit([&] {
        return Describe(OptimizationRemarkMissed(RemarkName, "NotPipelined",
                                                 L.Source->getStartLoc(),
                                                 Header),
                        "did not pipeline a loop in ");
      });
      continue;
    }
    Remarks.emit([&] {
      return Describe(OptimizationRemark(RemarkName, "Pipelined",
                                         L.Source->getStartLoc(), Header),
                      "pipelined a loop in ");
    });
    if (Error E = Loop.apply(NextLap, Verify))
      return E;
  }
  return Error::success();
}
