// Decides which loops to pipeline.
//
//   for each inner loop:
//     trip = the likeliest path around it, as a superblock
//     from the lower bound up: find a modulo schedule that fits the registers
//     try the same with one test for all of a counter's exits
//     keep the better if, at the usual trip count, it beats the list schedule
//
// A side exit of the pipelined code leads into the loop's old blocks, and those
// back to the prologue.

#include "Pipeliner.h"
#include "CountedExits.h"
#include "Layout.h"
#include "LoopTrace.h"
#include "Sentinels.h"
#include "rbc/Machine/Pipeline.h"
#include "rbc/RegionSelect/Superblock.h"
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
/// And this share of the whole profile's count, since it crowds out other code.
static constexpr double MinShareOfProgram = 1e-3;
static constexpr double MaxRepeats = 1e6;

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

/// Defers each fault that has a sentinel. The others need a check, so they are
/// deferred only if an exit waits for them: otherwise the exit can rise
/// instead.
static void deferFaults(Block &Trip) {
  DenseSet<Reg> NeededByExit;
  auto IsNeededByExit = [&](const Instr &I) {
    return I.isExit() ||
           any_of(I.Defs, [&](Reg X) { return NeededByExit.contains(X); });
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const Instr &I : reverse(Trip.Code))
      for (Operand O : I.Uses)
        if (O.isReg() && IsNeededByExit(I))
          Grew |= NeededByExit.insert(O.reg()).second;
  std::vector<Instr> Code = std::exchange(Trip.Code, {});
  for (auto [Position, I] : enumerate(Code)) {
    Trip.Code.push_back(I);
    if (!isDeferrable(I))
      continue;
    bool IsReported = hasSentinel(I, ArrayRef(Code).drop_front(Position + 1));
    if (!IsReported && !IsNeededByExit(I))
      continue;
    Trip.Code.back().Silent = Trip.Code.back().Deferred = true;
    if (!IsReported)
      Trip.Code.push_back(Instr::check(I));
  }
}

/// The mean of \p CyclesTo over the exits of \p Code, for a run that takes one.
static double meanOverExits(ArrayRef<Instr> Code,
                            function_ref<double(const Instr &)> CyclesTo) {
  double Reach = 1, Sum = 0;
  for (const Instr &I : Code) {
    Sum += Reach * I.Probability * CyclesTo(I);
    Reach *= 1 - I.Probability;
  }
  return Reach < 1 ? Sum / (1 - Reach) : 0;
}

/// How often all of \p Code runs before a run that takes an exit.
static double expectedRepeats(ArrayRef<Instr> Code) {
  double Again = fallThroughProbability(Code);
  return Again < 1 ? std::min(MaxRepeats, Again / (1 - Again)) : MaxRepeats;
}

/// How often per call the loop with the trip \p Trip is entered.
static double entriesOf(const Block &Trip) {
  return Trip.Frequency / (1 + expectedRepeats(Trip.Code));
}

/// The mean cycles from the start of a prologue to the end of an epilogue.
static double cyclesOf(const PipelinedLoop &Written, const Routine &R,
                       const Description &MD) {
  Pipeline Machine(MD);
  auto Run = [&](const Instr &I) -> double {
    if (!I.isCopy())
      Machine.issue(I);
    if (!I.isExit())
      return 0;
    Pipeline Leaving = Machine;
    Leaving.redirect();
    for (const Instr &Late : R.Blocks[I.Target].Code)
      if (!Late.isCopy())
        Leaving.issue(Late);
    // The epilogue has at least a jump.
    return std::max(Leaving.lastCycle(), Machine.lastCycle() + 1) + 1;
  };
  const Block &Prologue = R.Blocks[Written.Prologue];
  const Block &Kernel = R.Blocks[Prologue.Next];
  double Reach = fallThroughProbability(Prologue.Code);
  double Early = meanOverExits(Prologue.Code, Run);
  return (1 - Reach) * Early + Reach * (meanOverExits(Kernel.Code, Run) +
                                        expectedRepeats(Kernel.Code) *
                                            Written.Copies * Kernel.Interval);
}

namespace {

/// The cycles of the loop under a list schedule.
struct ListSchedule {
  /// The cycles of one trip, and of all each time that the loop is entered.
  unsigned Interval = 1;
  double Cycles;

  ListSchedule(Block Trip, const SchedulingContext &Context) {
    scheduleBlock(Trip, Context.Live.into(Trip.Next), Context);
    for (const Instr &I : Trip.Code)
      if (!I.isFree())
        Interval = I.Cycle + 1;
    Cycles =
        expectedRepeats(Trip.Code) * Interval +
        meanOverExits(Trip.Code, [](const Instr &I) { return I.Cycle + 1; });
  }
};

/// The attempt to pipeline one form of a loop's trip.
class Attempt {
public:
  /// \p RemainderCycles is the cycles of the work that \p Trip leaves to the
  /// old code.
  Attempt(Routine &R, const InnerLoop &L, Block Trip, double RemainderCycles,
          const ListSchedule &Baseline, const SchedulingContext &Context);

  Error apply(unsigned &NextIteration, AliasChecker *Checker);
  void describe(DiagnosticInfoOptimizationBase &Remark) const;

  /// Why the loop is better left as it is; or null.
  const char *Refusal;
  /// The cycles that it saves each time that the loop is entered.
  double Saving = 0;

private:
  /// How many registers of \p File the loop takes.
  unsigned registers(RegFile File) const;
  bool findSchedule();
  double cycles(LoopExpansion Expansion);
  const char *checkProfitable(double RemainderCycles);

  Routine &R;
  const InnerLoop &L;
  Block Trip;
  const ListSchedule &Baseline;
  const SchedulingContext &Context;

  std::optional<LoopBody> Body;
  unsigned ResourceBound, RecurrenceBound;
  /// The first interval that had a schedule, whether or not that fitted.
  unsigned Reached = 0;
  std::optional<ModuloSchedule> Schedule;
};

} // namespace

Attempt::Attempt(Routine &R, const InnerLoop &L, Block Code,
                 double RemainderCycles, const ListSchedule &Baseline,
                 const SchedulingContext &Context)
    : R(R), L(L), Trip(std::move(Code)), Baseline(Baseline), Context(Context) {
  separateMerges(R, Trip);
  if (Context.speculation() == Speculation::Sentinel)
    deferFaults(Trip);
  for (auto [Position, I] : enumerate(Trip.Code))
    I.Id = Position + 1;
  Body.emplace(Trip, R.NumRegs, *L.Source, Context);
  ResourceBound = resourceBound(*Body, Context.MD);
  RecurrenceBound = recurrenceBound(*Body);
  Refusal = findSchedule() ? checkProfitable(RemainderCycles)
            : Reached      ? "there are too few registers"
                           : "no schedule was found";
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
       Tries != MaxAttempts && (!Reached || Interval < Baseline.Interval);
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

/// Expands the loop in place, times the code, and restores the routine.
double Attempt::cycles(LoopExpansion Expansion) {
  Block Header = R.Blocks[Trip.Next];
  size_t NumBlocks = R.Blocks.size();
  unsigned NumRegs = R.NumRegs;
  double Cycles = cyclesOf(Expansion.write(R, Trip.Next, 1, 1), R, Context.MD);
  R.Blocks[Trip.Next] = std::move(Header);
  R.Blocks.resize(NumBlocks);
  R.NumRegs = NumRegs;

  // Each call saves and restores the callee's registers that the loop takes.
  for (RegFile File : {IntegerFile, FloatFile}) {
    int Saved = int(registers(File)) -
                int(Convention(Context.MD).numAllocatable(File) / 2);
    Cycles += 4.0 * std::max(0, Saved) / std::max(2u, Context.MD.IssueWidth) /
              std::max(1.0, entriesOf(Trip));
  }
  return Cycles;
}

const char *Attempt::checkProfitable(double RemainderCycles) {
  LoopExpansion Expansion(*Body, *Schedule, Context.speculation());
  if (Expansion.size() > MaxExpandedSize)
    return "it would grow too much";
  Saving = Baseline.Cycles - cycles(Expansion) - RemainderCycles;
  if (Context.MD.Pipelines == Pipelining::Always)
    return nullptr;
  if (unsigned(Schedule->Interval) >= Baseline.Interval)
    return "the list schedule is as good";
  if (Saving < MinSaving * Baseline.Cycles)
    return "it is left too often to pay for filling and draining the pipeline";
  std::optional<Function::ProfileCount> Calls = R.Source->getEntryCount();
  double PerCall = Saving * entriesOf(Trip);
  if (PerCall * (Calls ? Calls->getCount() : UnknownCalls) <
          MinSavingPerInstruction * Expansion.sizeWithoutEpilogues() ||
      PerCall < rbc::frequencyOfShare(*R.Source, MinShareOfProgram))
    return "it runs too rarely for so much code";
  return nullptr;
}

Error Attempt::apply(unsigned &NextIteration, AliasChecker *Checker) {
  PipelinedLoop Written =
      LoopExpansion(*Body, *Schedule, Context.speculation())
          .write(R, Trip.Next, entriesOf(Trip), NextIteration);
  NextIteration = Written.EndIteration;
  return Checker
             ? checkPipelining(Trip, R, Written, *L.Source, Context, *Checker)
             : Error::success();
}

void Attempt::describe(DiagnosticInfoOptimizationBase &Remark) const {
  if (!Reached)
    return;
  Remark << "; resource bound " << ore::NV("ResourceBound", ResourceBound)
         << ", recurrence bound " << ore::NV("RecurrenceBound", RecurrenceBound)
         << ", interval " << ore::NV("Interval", Reached);
  if (Schedule && Schedule->Interval != int(Reached))
    Remark << ", widened to " << ore::NV("Widened", Schedule->Interval)
           << " to fit the registers";
  Remark << ", list schedule " << ore::NV("Acyclic", Baseline.Interval);
}

static void remark(OptimizationRemarkEmitter *Remarks, const InnerLoop &L,
                   const char *Refusal, const Attempt *Best = nullptr) {
  if (!Remarks)
    return;
  const BasicBlock *Header = L.Source->getHeader();
  auto Describe = [&](auto Remark) {
    Remark << (Refusal ? "did not pipeline" : "pipelined") << " a loop in "
           << ore::NV("Function", Header->getParent()->getName());
    if (Refusal)
      Remark << ": " << Refusal;
    if (L.HasCalls)
      Remark << "; it has calls";
    if (Best)
      Best->describe(Remark);
    return Remark;
  };
  DebugLoc At = L.Source->getStartLoc();
  if (Refusal)
    Remarks->emit([&] {
      return Describe(
          OptimizationRemarkMissed(RemarkName, "NotPipelined", At, Header));
    });
  else
    Remarks->emit([&] {
      return Describe(OptimizationRemark(RemarkName, "Pipelined", At, Header));
    });
}

/// Takes the runs of the pipelined loop from its old blocks. \p Left of them,
/// per call, still finish there.
static void reduceFrequencies(Routine &R, ArrayRef<unsigned> Blocks,
                              double Left) {
  double Flow = R.Blocks[Blocks.front()].Frequency - Left;
  for (auto [From, To] : zip(Blocks, drop_begin(Blocks))) {
    for (auto [Next, Probability] : successorEdges(R.Blocks[From]))
      Flow *= Next == To ? Probability : 1;
    R.Blocks[To].Frequency = std::max(0.0, R.Blocks[To].Frequency - Flow);
  }
}

Expected<bool> rbc::machine::pipelineLoops(Routine &R,
                                           const SchedulingContext &OfFunction,
                                           const LoopInfo &Loops,
                                           OptimizationRemarkEmitter *Remarks,
                                           AliasChecker *Checker) {
  constexpr unsigned FirstIteration = 1;
  unsigned NextIteration = FirstIteration;
  for (const InnerLoop &L : findInnerLoops(R, Loops)) {
    SchedulingContext Context = OfFunction.within(R.Blocks[L.Blocks.front()]);
    if (Context.Effort < LoopOpt)
      continue;
    SmallVector<unsigned, 8> Blocks = likeliestTrip(R, L);
    if (Blocks.empty()) {
      remark(Remarks, L, "every way round it has a call or an indirect jump");
      continue;
    }
    Block Trip = mergeTrace(R, Blocks);
    if (Trip.Code.size() > MaxTripLength) {
      remark(Remarks, L, "it is too long");
      continue;
    }
    ListSchedule Baseline(Trip, Context);
    Attempt Plain(R, L, Trip, 0, Baseline, Context);
    std::optional<Attempt> Counted;
    if (std::optional<Block> Merged =
            mergeCountedExits(R, Blocks, Trip, Context))
      Counted.emplace(R, L, std::move(*Merged), Baseline.Interval, Baseline,
                      Context);
    bool IsCounted = Counted && !Counted->Refusal &&
                     (Plain.Refusal || Counted->Saving > Plain.Saving);
    Attempt &Best = IsCounted ? *Counted : Plain;
    remark(Remarks, L, Best.Refusal, &Best);
    if (Best.Refusal)
      continue;
    reduceFrequencies(R, Blocks, IsCounted ? entriesOf(Trip) : 0);
    if (Error E = Best.apply(NextIteration, Checker))
      return E;
  }
  return NextIteration != FirstIteration;
}
