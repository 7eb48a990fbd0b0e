#include "rbc/Simulator/Timeline.h"
#include "rbc/Machine/Listing.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FormatAdapters.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc::machine;

/// An iteration that calls other code, or leaves its loop, is cut off.
static constexpr size_t MaxRowsPerIteration = MaxBlockLength;
/// The chart starts again at its left edge after this many cycles.
static constexpr uint64_t ChartWidth = 48;

void rbc::machine::printCommonestPass(raw_ostream &OS, const BlockStatistics &B,
                                      const Description &MD) {
  OS << formatv("{0}:b{1} ran {2:N} times, {3:N} of them as follows, "
                "apart from misses and mispredictions\n",
                B.In->Source->getName(), B.Number, B.Runs, B.CommonestRuns);
  OS << formatv("{0,5}  {1,-10} instruction\n", "cycle", "units");
  Pipeline Machine = *B.CommonestState;
  std::optional<int> Shown;
  for (const Instr &I :
       ArrayRef(B.In->Blocks[B.Number].Code).take_front(B.CommonestLength)) {
    Pipeline::Issue At = Machine.issue(I);
    int Empty = At.Cycle - At.OperandStalls - At.UnitStalls;
    for (; Empty != At.Cycle; ++Empty)
      OS << formatv("{0,5}  {1,-10} (waits for {2})\n", Empty, "",
                    At.Cycle - Empty > int(At.UnitStalls) ? "an operand"
                                                          : "a unit");
    SmallSetVector<StringRef, 2> Units;
    for (UnitUse Use : *At.Units)
      Units.insert(MD.Units[Use.Unit].Name);
    OS << formatv("{0,5}  {1,-10} {2}\n",
                  Shown == At.Cycle ? "" : itostr(At.Cycle), join(Units, "+"),
                  toString(I, *B.In));
    Shown = At.Cycle;
  }
}

void Timeline::close(unsigned Block) {
  Recordings[Block].Complete = std::exchange(Recordings[Block].Open, {});
  erase(Active, Block);
}

Error Timeline::executed(const Executed &E) {
  if (E.In == &Viewed && E.Position == 0) {
    BlockRecordings &Own = Recordings[E.Block];
    ++Own.Runs;
    if (Own.Open.FirstRun && Own.Runs == Own.Open.FirstRun + Iterations)
      close(E.Block);
    if (!Own.Open.FirstRun && isPowerOf2_64(Own.Runs)) {
      Own.Open.FirstRun = Own.Runs;
      Active.push_back(E.Block);
    }
  }
  for (unsigned Block : to_vector(Active)) {
    std::vector<Executed> &Rows = Recordings[Block].Open.Rows;
    Rows.push_back(E);
    if (Rows.size() < MaxRowsPerIteration * Iterations)
      continue;
    // A recording that was cut off never replaces another.
    Recording Earlier = std::move(Recordings[Block].Complete);
    close(Block);
    if (Earlier.FirstRun)
      Recordings[Block].Complete = std::move(Earlier);
  }
  return Error::success();
}

void Timeline::libraryTouched(MemoryRange, const StallCycles &Stalls) {
  for (unsigned Block : Active)
    for (auto [Sum, More] :
         zip_equal(Recordings[Block].Open.Rows.back().Stalls, Stalls))
      Sum += More;
}

/// The cycles since \p Previous as waiting, the issue, and the latency.
static std::string chart(uint64_t Previous, uint64_t Issue, unsigned Latency) {
  std::string Row(ChartWidth, ' ');
  uint64_t Left = alignDown(Issue, ChartWidth);
  for (auto [Column, Mark] : enumerate(Row)) {
    uint64_t Cycle = Left + Column;
    Mark = Cycle == Issue                             ? 'I'
           : Cycle > Previous && Cycle < Issue        ? '='
           : Cycle > Issue && Cycle < Issue + Latency ? 'e'
           : Column % 8 == 0                          ? '.'
                                                      : ' ';
  }
  return Row;
}

void Timeline::print(raw_ostream &OS, unsigned Block,
                     const Description &MD) const {
  const BlockRecordings &Own = Recordings[Block];
  const Recording &Shown = Own.Complete.FirstRun ? Own.Complete : Own.Open;
  if (Shown.Rows.empty())
    return;
  OS << formatv("\nTimeline from run {0:N} of the block: = waits, I issues, "
                "e executes\n{1,4} {2,6}  {3}  {4,-40} {5,-16} stalls\n",
                Shown.FirstRun, "run", "cycle", fmt_repeat(' ', ChartWidth),
                "instruction", "source");
  uint64_t Start = Shown.Rows.front().Cycle, Previous = 0;
  unsigned Run = 0;
  for (const Executed &E : Shown.Rows) {
    const Instr &I = E.instr();
    bool Starts = E.In == &Viewed && E.Block == Block && E.Position == 0;
    SmallVector<std::string> Stalls;
    for (auto [Name, Cycles] : zip_equal(StallNames, E.Stalls))
      if (Cycles)
        Stalls.push_back(formatv("{0} {1}", Name, Cycles));
    uint64_t Cycle = E.Cycle - Start;
    std::string Row =
        formatv("{0,4} {1,6}  {2}  {3,-40} {4,-16} {5}",
                Starts ? utostr(++Run) : "", Cycle,
                chart(std::exchange(Previous, Cycle), Cycle,
                      MD.operation(I.Class).Latency),
                toString(I, *E.In), sourceLine(I), join(Stalls, ", "));
    OS << StringRef(Row).rtrim() << '\n';
  }
}
