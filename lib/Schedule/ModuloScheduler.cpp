// Iterative modulo scheduling.
//
//   while a node has no cycle, and the budget lasts:
//     take the highest such node
//     put it in the first free cycle after its predecessors, if no recurrence
//       is slowed by that; failing that, in one that it has not had before
//     take out the nodes that it now collides with or comes too late for
//   then delay each node that can wait, to shorten its result's life

#include "rbc/Schedule/ModuloScheduler.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <cmath>
#include <set>

using namespace llvm;
using namespace rbc::machine;

/// How often each node may be placed, on average.
static constexpr unsigned BudgetPerNode = 16;
static constexpr int Unplaced = INT_MIN, NoPath = INT_MIN;

/// For each kind of unit, the cycles that an iteration must take on each of
/// them.
static SmallVector<double> unitLoads(const LoopBody &Body,
                                     const Description &MD) {
  SmallVector<double> Loads;
  for (auto [Kind, U] : enumerate(MD.Units)) {
    auto CyclesOn = [Kind = Kind](const Reservation &Uses) -> unsigned {
      return count_if(Uses, [&](UnitUse Use) { return Use.Unit == Kind; });
    };
    double Busy = 0;
    for (const Instr &I : Body.Code)
      Busy += *min_element(
          map_to_vector(MD.operation(I.Class).Alternatives, CyclesOn));
    Loads.push_back(Busy / U.Count);
  }
  return Loads;
}

unsigned rbc::machine::resourceBound(const LoopBody &Body,
                                     const Description &MD) {
  return std::max<unsigned>(
      {1, unsigned(divideCeil(Body.Code.size(), MD.IssueWidth)),
       unsigned(std::ceil(*max_element(unitLoads(Body, MD))))});
}

static int delayOf(const LoopBody::Edge &E, int Interval) {
  return int(E.Latency) - int(E.Distance) * Interval;
}

static bool goesBack(const LoopBody::Edge &E) { return E.To <= E.From; }

/// Extends \p Length, which has NoPath for most nodes, to the longest paths
/// from the others, or if \p Backward to them. Fails if a cycle makes one
/// endless.
static bool extendPaths(std::vector<int> &Length, const LoopBody &Body,
                        int Interval, bool Backward) {
  // A round follows all edges that go forward, and then one that does not.
  size_t Rounds = 2 + count_if(Body.Successors, [](const auto &Edges) {
                    return any_of(Edges, goesBack);
                  });
  for (bool Grew = true; std::exchange(Grew, false); --Rounds) {
    if (!Rounds)
      return false;
    for (size_t Step = 0; Step != Length.size(); ++Step)
      for (const LoopBody::Edge &E :
           Body.Successors[Backward ? Length.size() - 1 - Step : Step]) {
        int Near = Length[Backward ? E.To : E.From];
        int &Far = Length[Backward ? E.From : E.To];
        if (Near != NoPath && Near + delayOf(E, Interval) > Far) {
          Far = Near + delayOf(E, Interval);
          Grew = true;
        }
      }
  }
  return true;
}

/// The longest path from each node.
static std::optional<std::vector<int>> heights(const LoopBody &Body,
                                               int Interval) {
  std::vector<int> Height(Body.Code.size(), 0);
  if (!extendPaths(Height, Body, Interval, /*Backward=*/true))
    return std::nullopt;
  return Height;
}

/// How long each node can wait before a recurrence through it is too slow.
static std::vector<int> slacks(const LoopBody &Body, int Interval) {
  std::vector<int> Slack(Body.Code.size(), Interval);
  for (auto [Start, Edges] : enumerate(Body.Predecessors)) {
    if (none_of(Edges, goesBack))
      continue;
    std::vector<int> There(Slack.size(), NoPath);
    There[Start] = 0;
    std::vector<int> Back = There;
    extendPaths(There, Body, Interval, /*Backward=*/false);
    extendPaths(Back, Body, Interval, /*Backward=*/true);
    for (auto [Node, Least] : enumerate(Slack))
      if (Node != Start && There[Node] != NoPath && Back[Node] != NoPath) {
        Least = std::min(Least, -There[Node] - Back[Node]);
        Slack[Start] = std::min(Slack[Start], -There[Node] - Back[Node]);
      }
  }
  return Slack;
}

unsigned rbc::machine::recurrenceBound(const LoopBody &Body) {
  unsigned Enough = 1;
  while (!heights(Body, Enough))
    Enough *= 2;
  return *partition_point(seq_inclusive(Enough / 2 + 1, Enough),
                          [&](unsigned N) { return !heights(Body, N); });
}

namespace {

class ModuloScheduler {
public:
  ModuloScheduler(const LoopBody &Body, int Interval, const Description &MD)
      : Result{Interval, std::vector(Body.Code.size(), Unplaced),
               std::vector<uint8_t>(Body.Code.size())},
        Body(Body), MD(MD), Columns(MD.Units.size() + 1),
        Users(Interval * Columns), Height(*heights(Body, Interval)),
        Slack(slacks(Body, Interval)), Loads(unitLoads(Body, MD)) {}
  bool run();

  ModuloSchedule Result;

private:
  const Operation &operationOf(unsigned Node) const {
    return MD.operation(Body.Code[Node].Class);
  }
  /// The cells of Users that a placed node takes.
  SmallVector<unsigned, 4> cellsOf(unsigned Node) const;
  bool isOversubscribed(unsigned Cell) const;
  void place(unsigned Node, int Time, unsigned Alternative);
  void remove(unsigned Node);
  bool tryPlace(unsigned Node, int Time);
  double unitPressure(unsigned Node) const;
  bool trySwap(unsigned Node, int Time);
  bool force(unsigned Node, int Time);
  void retry(unsigned Node);
  void delay(unsigned Node);

  const LoopBody &Body;
  const Description &MD;
  /// The issue slots, and then each kind of unit.
  unsigned Columns;
  /// The nodes that take each column in each cycle of the interval.
  std::vector<SmallVector<unsigned, 8>> Users;
  std::vector<int> Height, Slack;
  SmallVector<double> Loads;
  /// Minus the height, and the node.
  std::set<std::pair<int, unsigned>> Waiting;
};

} // namespace

SmallVector<unsigned, 4> ModuloScheduler::cellsOf(unsigned Node) const {
  auto Row = [&](unsigned Delay) {
    return (Result.Time[Node] + Delay) % Result.Interval * Columns;
  };
  SmallVector<unsigned, 4> Cells = {Row(0)};
  for (UnitUse Use : operationOf(Node).Alternatives[Result.Alternative[Node]])
    Cells.push_back(Row(Use.Cycle) + Use.Unit + 1);
  return Cells;
}

bool ModuloScheduler::isOversubscribed(unsigned Cell) const {
  unsigned Column = Cell % Columns;
  return Users[Cell].size() >
         (Column ? MD.Units[Column - 1].Count : MD.IssueWidth);
}

void ModuloScheduler::place(unsigned Node, int Time, unsigned Alternative) {
  Result.Time[Node] = Time;
  Result.Alternative[Node] = Alternative;
  for (unsigned Cell : cellsOf(Node))
    Users[Cell].push_back(Node);
}

void ModuloScheduler::remove(unsigned Node) {
  for (unsigned Cell : cellsOf(Node))
    erase(Users[Cell], Node);
  Result.Time[Node] = Unplaced;
}

bool ModuloScheduler::tryPlace(unsigned Node, int Time) {
  size_t Alternatives =
      std::min<size_t>(operationOf(Node).Alternatives.size(), UINT8_MAX);
  for (unsigned Alternative = 0; Alternative != Alternatives; ++Alternative) {
    place(Node, Time, Alternative);
    if (none_of(cellsOf(Node), [&](unsigned C) { return isOversubscribed(C); }))
      return true;
    remove(Node);
  }
  return false;
}

void ModuloScheduler::retry(unsigned Node) {
  remove(Node);
  Waiting.insert({-Height[Node], Node});
}

/// The load on the busiest unit that \p Node takes.
double ModuloScheduler::unitPressure(unsigned Node) const {
  double Most = 0;
  for (UnitUse Use : operationOf(Node).Alternatives[Result.Alternative[Node]])
    Most = std::max(Most, Loads[Use.Unit]);
  return Most;
}

/// If only an issue slot is lacking, takes that of a node whose unit is less
/// busy, and which will so find another more easily.
bool ModuloScheduler::trySwap(unsigned Node, int Time) {
  place(Node, Time, 0);
  SmallVector<unsigned, 4> Cells = cellsOf(Node);
  auto Rank = [&](unsigned N) { return std::pair(-Slack[N], unitPressure(N)); };
  unsigned Easiest = *min_element(Users[Cells[0]], [&](unsigned A, unsigned B) {
    return Rank(A) < Rank(B);
  });
  bool Gains =
      unitPressure(Easiest) < unitPressure(Node) &&
      none_of(
          drop_begin(Cells), [&](unsigned C) { return isOversubscribed(C); });
  Gains ? retry(Easiest) : remove(Node);
  return Gains;
}

/// Fails if the node collides with its own later iterations.
bool ModuloScheduler::force(unsigned Node, int Time) {
  place(Node, Time, 0);
  // The units come first: to free one may free an issue slot too.
  SmallVector<unsigned, 4> Cells = cellsOf(Node);
  for (unsigned Cell : reverse(Cells))
    while (isOversubscribed(Cell)) {
      unsigned Lowest = *min_element(Users[Cell], [&](unsigned A, unsigned B) {
        return std::tuple(A == Node, -Slack[A], Height[A]) <
               std::tuple(B == Node, -Slack[B], Height[B]);
      });
      if (Lowest == Node)
        return false;
      retry(Lowest);
    }
  return true;
}

/// With one changing operand, that one lives longer by no more than the result
/// lives shorter, and may in turn be delayed.
void ModuloScheduler::delay(unsigned Node) {
  if (Body.Code[Node].hasEffect() || Body.inputsOf(Node).size() > 1)
    return;
  int Now = Result.Time[Node], Latest = INT_MAX;
  for (const LoopBody::Edge &E : Body.Successors[Node])
    if (E.To != Node)
      Latest =
          std::min(Latest, Result.Time[E.To] - delayOf(E, Result.Interval));
  if (Latest == INT_MAX)
    return;
  remove(Node);
  while (Latest >= Now && !tryPlace(Node, Latest))
    --Latest;
}

bool ModuloScheduler::run() {
  unsigned Size = Body.Code.size();
  for (unsigned Node = 0; Node != Size; ++Node)
    Waiting.insert({-Height[Node], Node});
  std::vector<int> Previous(Size, -1), Tries(Size);
  for (unsigned Budget = Size * BudgetPerNode; !Waiting.empty(); --Budget) {
    unsigned Node = Waiting.extract(Waiting.begin()).value().second;
    int Earliest = 0;
    for (const LoopBody::Edge &E : Body.Predecessors[Node])
      if (Result.Time[E.From] != Unplaced)
        Earliest = std::max(Earliest,
                            Result.Time[E.From] + delayOf(E, Result.Interval));
    // A recurrence's nodes share its slack, so each takes less as it is
    // retried.
    int Window = Slack[Node] == Result.Interval
                     ? Result.Interval
                     : 1 + Slack[Node] / (1 + Tries[Node]++ / 2);
    auto Cycles = seq(Earliest, Earliest + Window);
    if (!Budget ||
        (none_of(Cycles, [&](int Time) { return tryPlace(Node, Time); }) &&
         none_of(Cycles, [&](int Time) { return trySwap(Node, Time); }) &&
         !force(Node, std::max(Earliest, Previous[Node] + 1))))
      return false;
    int Time = Previous[Node] = Result.Time[Node];
    for (const LoopBody::Edge &E : Body.Successors[Node])
      if (Result.Time[E.To] != Unplaced &&
          Result.Time[E.To] < Time + delayOf(E, Result.Interval))
        retry(E.To);
  }
  for (unsigned Node : reverse(seq(Size)))
    delay(Node);
  int First = Size ? *min_element(Result.Time) : 0;
  for (int &Time : Result.Time)
    Time -= First;
  return true;
}

std::optional<ModuloSchedule>
rbc::machine::scheduleModulo(const LoopBody &Body, unsigned Interval,
                             const Description &MD) {
  ModuloScheduler Scheduler(Body, Interval, MD);
  if (!Scheduler.run())
    return std::nullopt;
  return std::move(Scheduler.Result);
}

unsigned rbc::machine::registersNeeded(const LoopBody &Body,
                                       const ModuloSchedule &Schedule,
                                       RegFile File) {
  DenseMap<Reg, int> LastUse;
  for (auto [Node, Time] : enumerate(Schedule.Time))
    for (LoopBody::Source From : Body.inputsOf(Node))
      LastUse[From.Name] = std::max<int>(
          LastUse[From.Name], Time + From.Distance * Schedule.Interval);
  std::vector<unsigned> Live(Schedule.Interval);
  for (auto [I, Time] : zip_equal(Body.Code, Schedule.Time))
    for (Reg Name : I.Defs)
      if (fileOf(Name) == File)
        for (int Cycle : seq(Time, std::max(Time + 1, LastUse[Name])))
          ++Live[Cycle % Schedule.Interval];
  return *max_element(Live);
}
