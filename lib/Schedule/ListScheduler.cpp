// List scheduling of a superblock.
//
//   for each cycle:
//     while a ready instruction fits: issue the one of highest priority
//
// An instruction's priority is summed over the exits that wait for it: the
// probability of leaving there, times how urgent the instruction is for that
// exit.
//
// Under sentinel speculation, an instruction that may fault and has no sentinel
// gets a tentative check, which stays in place. The check is kept
// only if the instruction is speculated.

#include "DependenceGraph.h"
#include "Sentinels.h"
#include "rbc/Machine/ReservationTable.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace rbc::machine;

/// A speculated instruction must be needed at least this often. Otherwise its
/// cache misses and its register cost more than it saves.
static constexpr double MinUseProbability = 0.2;
/// A block that runs less often than this per call stays within the registers
/// that need no saving.
static constexpr double MinFrequencyToSave = 4;

/// Checks of loads take more registers than those at the ends of chains.
static constexpr double MinSavingToCheckLoads = 0.03;

/// A load that is likely to miss costs the penalty where it is not needed, and
/// saves its latency where it is.
static double minProbabilityToRiskMiss(const Description &MD) {
  double Penalty = MD.DataCache.Penalty;
  return std::max(MinUseProbability,
                  Penalty / (Penalty + MD.operation(OpClass::Load).Latency));
}

namespace {

/// Counts the live virtual registers as a block's instructions are issued.
class RegisterPressure {
public:
  RegisterPressure(const Block &B, ArrayRef<Reg> LiveIn,
                   const SchedulingContext &Context);

  /// Whether \p I needs one more register where there is none to spare.
  bool overflows(const Instr &I) const;
  void issue(const Instr &I);

private:
  template <typename VisitT> void forEachRead(const Instr &I, VisitT Visit) {
    for (Operand O : I.Uses)
      if (O.isReg() && isVirtual(O.reg()))
        Visit(O.reg());
    for (Reg X : Live.into(I.Target))
      if (isVirtual(X))
        Visit(X);
  }

  const Liveness &Live;
  SmallDenseMap<Reg, unsigned, 32> ReadsLeft;
  int Spare[NumFiles];
};

/// From the position of an instruction to that of its tentative check.
using CheckMap = SmallDenseMap<unsigned, unsigned, 16>;

class ListScheduler {
public:
  ListScheduler(Block &B, ArrayRef<Reg> LiveIn, const CheckMap &Checks,
                const SchedulingContext &Context)
      : Code(B.Code), MD(Context.MD),
        Defers(Context.speculation() == Speculation::Sentinel),
        Graph(B, Context), Registers(B, LiveIn, Context), Table(MD),
        Nodes(Code.size()) {
    for (auto [I, N] : zip_equal(Code, Nodes))
      if (Context.speculation() >= Speculation::General &&
          Context.Memory.isLikelyToMiss(I, MD.DataCache.Size))
        N.MinProbability = minProbabilityToRiskMiss(MD);
    for (auto [N, Check] : Checks) {
      Nodes[N].Check = Check;
      Nodes[Check].IsTentative = true;
    }
  }
  void run();

private:
  struct Node {
    double Priority = 0;
    /// The probability of getting to its place in the original order.
    double Reach = 1;
    /// How often it must be needed, to be speculated.
    double MinProbability = MinUseProbability;
    unsigned Waiting = 0, Earliest = 0;
    bool Issued = false;
    /// A check that nothing has needed yet.
    bool IsTentative = false;
    /// The check that it needs if it is deferred.
    std::optional<unsigned> Check;
  };

  void prioritise();
  void addExitPriority(unsigned Last, bool IsEnd, double Probability, int Span);
  void makeReady(unsigned N);
  bool tryIssue(unsigned N);
  void sinkPhiAndArgumentCopies();

  std::vector<Instr> &Code;
  const Description &MD;
  bool Defers;
  DependenceGraph Graph;
  RegisterPressure Registers;
  ReservationTable Table;
  std::vector<Node> Nodes;
  /// Highest priority first.
  std::vector<unsigned> Ready;
  std::vector<unsigned> Order;
  unsigned Cycle = 0;
  /// The first instruction, and the first exit, that have not issued.
  unsigned Oldest = 0, NextExit = 0;
};

} // namespace

RegisterPressure::RegisterPressure(const Block &B, ArrayRef<Reg> LiveIn,
                                   const SchedulingContext &Context)
    : Live(Context.Live) {
  for (RegFile File : {IntegerFile, FloatFile})
    Spare[File] = Convention(Context.MD).numAllocatable(File) /
                      (B.Frequency < MinFrequencyToSave ? 2 : 1) -
                  2;
  for (Reg X : LiveIn)
    Spare[fileOf(X)] -= isVirtual(X);
  for (const Instr &I : B.Code)
    forEachRead(I, [&](Reg X) { ++ReadsLeft[X]; });
  for (Reg X : Live.atEnd(B))
    ++ReadsLeft[X];
}

bool RegisterPressure::overflows(const Instr &I) const {
  return !I.Merges && any_of(I.Defs, [&](Reg X) {
    return isVirtual(X) && Spare[fileOf(X)] <= 0;
  }) && none_of(I.Uses, [&](Operand O) {
    return O.isReg() && ReadsLeft.lookup(O.reg()) == 1;
  });
}

void RegisterPressure::issue(const Instr &I) {
  forEachRead(I, [&](Reg X) { Spare[fileOf(X)] += --ReadsLeft[X] == 0; });
  for (Reg X : I.Defs)
    Spare[fileOf(X)] -= isVirtual(X) && ReadsLeft.lookup(X) && !I.Merges;
}

/// Raises the priority of what the exit at \p Last waits for. The end of the
/// block waits for everything.
void ListScheduler::addExitPriority(unsigned Last, bool IsEnd,
                                    double Probability, int Span) {
  SmallVector<int, 64> Height(Last + 1, -1);
  int Highest = 0;
  for (unsigned N = Last + 1; N--;) {
    if (IsEnd || N == Last)
      Height[N] = MD.operation(Code[N].Class).Latency - 1;
    for (DependenceGraph::Edge E : Graph.successors(N))
      if (E.To <= Last && Height[E.To] >= 0)
        Height[N] = std::max<int>(Height[N], Height[E.To] + E.Latency);
    Highest = std::max(Highest, Height[N]);
  }
  for (unsigned N = 0; N <= Last; ++N)
    if (Height[N] >= 0)
      Nodes[N].Priority += Probability * (Span + 1 - Highest + Height[N]);
}

void ListScheduler::prioritise() {
  SmallVector<int, 64> Depth(Code.size(), 0);
  int Span = 0;
  for (auto [N, I] : enumerate(Code)) {
    Span = std::max<int>(Span, Depth[N] + MD.operation(I.Class).Latency);
    for (DependenceGraph::Edge E : Graph.successors(N)) {
      Depth[E.To] = std::max<int>(Depth[E.To], Depth[N] + E.Latency);
      ++Nodes[E.To].Waiting;
    }
  }
  double Reach = 1;
  for (auto [N, I] : enumerate(Code)) {
    Nodes[N].Reach = Reach;
    if (I.Op != Opcode::Branch)
      continue;
    if (I.Probability > 0)
      addExitPriority(N, /*IsEnd=*/false, Reach * I.Probability, Span);
    Reach *= 1 - I.Probability;
  }
  addExitPriority(Code.size() - 1, /*IsEnd=*/true, Reach, Span);
}

void ListScheduler::makeReady(unsigned N) {
  auto Rank = [&](unsigned X) {
    return std::tuple(!Code[X].isFree(), -Nodes[X].Priority, X);
  };
  Ready.insert(
      lower_bound(Ready, N,
                  [&](unsigned A, unsigned B) { return Rank(A) < Rank(B); }),
      N);
}

bool ListScheduler::tryIssue(unsigned N) {
  Instr &I = Code[N];
  while (NextExit < Code.size() &&
         (Nodes[NextExit].Issued || !Code[NextExit].isExit()))
    ++NextExit;
  bool IsSpeculative = N > NextExit;
  if (!Nodes[N].IsTentative &&
      (Nodes[N].Earliest > Cycle ||
       (IsSpeculative &&
        Nodes[N].Reach < Nodes[N].MinProbability * Nodes[NextExit].Reach) ||
       (N != Oldest && Registers.overflows(I)) ||
       (!I.isFree() && !Table.reserve(I.Class, Cycle))))
    return false;

  I.Cycle = Cycle;
  if (IsSpeculative && I.canTrap()) {
    I.Silent = true;
    I.Deferred = Defers;
    if (std::optional<unsigned> Check = Nodes[N].Check)
      Nodes[*Check].IsTentative = false;
  }
  Registers.issue(I);
  Order.push_back(N);
  Nodes[N].Issued = true;
  while (Oldest < Code.size() && Nodes[Oldest].Issued)
    ++Oldest;
  Ready.erase(find(Ready, N));
  for (DependenceGraph::Edge E : Graph.successors(N)) {
    Node &Next = Nodes[E.To];
    Next.Earliest = std::max(Next.Earliest, Cycle + E.Latency);
    if (--Next.Waiting == 0)
      makeReady(E.To);
  }
  return true;
}

/// An early copy to a phi's input or an argument register would overlap that
/// register's old value, and so could not be removed.
void ListScheduler::sinkPhiAndArgumentCopies() {
  for (auto At = Order.end(); At != Order.begin();) {
    unsigned N = *--At;
    if (!Code[N].CopyDestination || !Code[N].isFree())
      continue;
    auto Stop = std::find_if(At + 1, Order.end(), [&](unsigned Later) {
      return any_of(Graph.successors(N),
                    [&](DependenceGraph::Edge E) { return E.To == Later; });
    });
    Code[N].Cycle = Code[Stop[-1]].Cycle;
    std::rotate(At, At + 1, Stop);
  }
}

void ListScheduler::run() {
  prioritise();
  for (unsigned N = 0; N != Code.size(); ++N)
    if (!Nodes[N].Waiting)
      makeReady(N);
  // Issuing changes Ready, so each search starts afresh.
  auto IssueOne = [&] {
    for (size_t Rank = 0; Rank != Ready.size(); ++Rank)
      if (tryIssue(Ready[Rank]))
        return true;
    return false;
  };
  while (!Ready.empty())
    Cycle += !IssueOne();
  sinkPhiAndArgumentCopies();

  std::vector<Instr> Scheduled;
  Scheduled.reserve(Code.size());
  for (unsigned N : Order)
    if (!Nodes[N].IsTentative)
      Scheduled.push_back(std::move(Code[N]));
  Code = std::move(Scheduled);
}

static CheckMap addTentativeChecks(Block &B, CheckPlace Where) {
  std::vector<Instr> Code = std::exchange(B.Code, {});
  auto Places = placeChecks(Code, Where);
  DenseSet<unsigned> Checked(from_range, make_second_range(Places));
  SmallVector<unsigned, 64> NewPosition;
  for (auto [Position, I] : enumerate(Code)) {
    NewPosition.push_back(B.Code.size());
    B.Code.push_back(I);
    if (Checked.contains(Position))
      B.Code.emplace_back(Instr::check(I)).Id = I.Id + 1;
  }
  CheckMap Checks;
  for (auto [Position, Place] : Places)
    Checks[NewPosition[Position]] = NewPosition[Place] + 1;
  return Checks;
}

void rbc::machine::scheduleBlock(Block &B, ArrayRef<Reg> LiveIn,
                                 const SchedulingContext &Context) {
  if (B.Code.empty() || B.Interval)
    return;
  if (Context.speculation() != Speculation::Sentinel)
    return ListScheduler(B, LiveIn, CheckMap(), Context).run();
  auto Schedule = [&](Block &Form, CheckPlace Where) {
    CheckMap Checks = addTentativeChecks(Form, Where);
    ListScheduler(Form, LiveIn, Checks, Context).run();
    return !Checks.empty();
  };
  Block Other = B;
  if (Schedule(B, CheckPlace::EndOfChain) &&
      Schedule(Other, CheckPlace::Load) &&
      expectedCycles(Other) < (1 - MinSavingToCheckLoads) * expectedCycles(B))
    B = std::move(Other);
}

double rbc::machine::expectedCycles(const Block &B) {
  double Reach = 1, Cycles = 0, End = 0;
  for (const Instr &I : B.Code) {
    if (!I.isFree() || !End)
      End = I.Cycle + 1;
    Cycles += Reach * I.Probability * End;
    Reach *= 1 - I.Probability;
  }
  return Cycles + Reach * End;
}
