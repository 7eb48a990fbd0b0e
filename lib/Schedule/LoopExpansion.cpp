// All instances of the instructions, sorted by cycle, make one endless stream.
//
//   prologue   its start, until every stage is under way
//   kernel     the next few intervals, after which the stream repeats
//   epilogue   for each exit in either: the earlier work that the exit overtook
//
// Every iteration so keeps its exits, and any trip count is right. A value may
// outlive the interval, so each copy in the kernel writes its own registers:
// this is modulo variable expansion.

#include "rbc/Schedule/LoopExpansion.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>
#include <set>

using namespace llvm;
using namespace rbc::machine;

/// Keeps the frequency of an endless loop finite.
static constexpr double MinExitProbability = 1e-6;

LoopExpansion::LoopExpansion(const LoopBody &Body,
                             const ModuloSchedule &Schedule, Speculation Model)
    : Body(Body), Schedule(Schedule), Model(Model) {
  std::optional<Instance> LastExit;
  for (unsigned Node = 0; Node != Body.Code.size(); ++Node) {
    Stages = std::max(Stages, Schedule.Time[Node] / Schedule.Interval + 1);
    KernelStart =
        std::max(KernelStart, Schedule.Time[Node] + 1 - Schedule.Interval);
    if (Body.Code[Node].isExit())
      LastExit = {-1, Node};
    // A register is written again only after its last reader, and also when an
    // epilogue runs that reader late.
    for (LoopBody::Source From : Body.inputsOf(Node)) {
      Instance Reader{int(From.Distance), Node};
      while (Instance{Copies, From.Node} < Reader ||
             issuesBefore({Copies, From.Node}, Reader))
        ++Copies;
    }
  }
  for (unsigned Node = 0; Node != Body.Code.size(); ++Node) {
    IsSpeculated.push_back(LastExit && issuesBefore({0, Node}, *LastExit));
    if (Body.Code[Node].isExit())
      LastExit = {0, Node};
  }
  if (Body.LoopBranch)
    while ((KernelStart - 1 - Schedule.Time[*Body.LoopBranch]) %
           Schedule.Interval)
      ++KernelStart;
}

/// Within a cycle the order is the source's, but the closing exit comes last.
bool LoopExpansion::issuesBefore(Instance A, Instance B) const {
  return std::tuple(timeOf(A), A.Node == Body.LoopBranch, A) <
         std::tuple(timeOf(B), B.Node == Body.LoopBranch, B);
}

std::vector<LoopExpansion::Instance>
LoopExpansion::issuedIn(int FirstCycle, int EndCycle) const {
  std::vector<Instance> Found;
  for (unsigned Node = 0; Node != Body.Code.size(); ++Node)
    for (Instance X{0, Node}; timeOf(X) < EndCycle; ++X.Iteration)
      if (timeOf(X) >= FirstCycle)
        Found.push_back(X);
  sort(Found, [&](Instance A, Instance B) { return issuesBefore(A, B); });
  return Found;
}

/// What \p Exit overtakes, as far as it is needed when that exit is taken.
std::vector<LoopExpansion::Instance>
LoopExpansion::epilogueInstances(Instance Exit) const {
  std::set<Instance> Needed;
  auto NeedInputs = [&](Instance X) {
    for (LoopBody::Source From : Body.inputsOf(X.Node))
      Needed.insert({X.Iteration - int(From.Distance), From.Node});
  };
  NeedInputs(Exit);
  std::vector<Instance> Found;
  for (int Iteration : reverse(
           seq_inclusive(std::max(0, Exit.Iteration - Stages), Exit.Iteration)))
    for (unsigned Node : reverse(seq<unsigned>(Body.Code.size()))) {
      Instance X{Iteration, Node};
      const Instr &I = Body.Code[Node];
      if (X < Exit && issuesBefore(Exit, X) &&
          (I.hasEffect() || Needed.count(X) ||
           (I.MayFault && Model == Speculation::Sentinel))) {
        NeedInputs(X);
        Found.push_back(X);
      }
    }
  sort(Found, [&](Instance A, Instance B) { return issuesBefore(A, B); });
  return Found;
}

size_t LoopExpansion::size() const {
  size_t Each = Body.Code.size();
  for (unsigned Node = 0; Node != Body.Code.size(); ++Node)
    if (Body.Code[Node].isExit())
      Each +=
          epilogueInstances({Stages, Node}).size() + Body.LiveOuts[Node].size();
  return Each * (Stages - 1 + Copies);
}

Reg LoopExpansion::registerFor(Reg Operand, int Iteration) {
  std::optional<LoopBody::Source> From = Body.sourceOf(Operand);
  if (!From)
    return Operand;
  auto [Entry, IsNew] = Registers.try_emplace(
      {From->Name, (Iteration + Copies - int(From->Distance)) % Copies});
  if (IsNew)
    Entry->second = Out->newReg(fileOf(Operand));
  return Entry->second;
}

Instr LoopExpansion::instantiate(Instance X) {
  Instr I = Body.Code[X.Node];
  for (Reg &Def : I.Defs)
    Def = registerFor(Def, X.Iteration);
  for (Operand &O : I.Uses)
    if (O.isReg())
      O = Operand::reg(registerFor(O.reg(), X.Iteration));
  I.Iteration = FirstIteration + X.Iteration;
  I.Silent |= I.MayFault && IsSpeculated[X.Node];
  I.Alternative = Schedule.Alternative[X.Node];
  return I;
}

unsigned LoopExpansion::writeEpilogue(Instance Exit, double Frequency) {
  Block B{{}, Body.Code[Exit.Node].Target, {}, Frequency, Origin};
  for (Instance X : epilogueInstances(Exit))
    B.Code.push_back(instantiate(X));
  // The copies are parallel, and an invariant source may be a destination too.
  SmallVector<Instr, 8> Copied;
  for (auto [To, Name] : Body.LiveOuts[Exit.Node]) {
    Reg From = registerFor(Name, Exit.Iteration);
    if (From == To)
      continue;
    if (!Body.sourceOf(Name))
      B.Code.push_back(
          Instr::move(From = Out->newReg(fileOf(To)), Operand::reg(Name)));
    Copied.push_back(Instr::move(To, Operand::reg(From)));
  }
  append_range(B.Code, Copied);
  Out->Blocks.push_back(std::move(B));
  return Out->Blocks.size() - 1;
}

void LoopExpansion::fill(Block &B, int FirstCycle, int EndCycle) {
  double Flow = B.Frequency;
  for (Instance X : issuedIn(FirstCycle, EndCycle)) {
    Instr &I = B.Code.emplace_back(instantiate(X));
    I.Cycle = timeOf(X) - FirstCycle;
    if (I.isExit())
      I.Target = writeEpilogue(X, Flow * I.Probability);
    Flow *= 1 - I.Probability;
  }
}

PipelinedLoop LoopExpansion::write(Routine &R, unsigned Header, double Entries,
                                   unsigned First) {
  Out = &R;
  Origin = R.Blocks[Header].Origin;
  FirstIteration = First;
  unsigned Number = R.Blocks.size();
  R.Blocks.emplace_back();

  Block Prologue{{}, Number, {}, Entries, Origin};
  for (Reg X : make_first_range(Body.Carried))
    Prologue.Code.push_back(Instr::move(registerFor(X, 0), Operand::reg(X)));
  fill(Prologue, 0, KernelStart);

  double Passes =
      1 / std::max(MinExitProbability,
                   1 - std::pow(fallThroughProbability(Body.Code), Copies));
  Block Kernel{{},
               Number,
               {},
               Entries * fallThroughProbability(Prologue.Code) * Passes,
               Origin};
  Kernel.Interval = Schedule.Interval;
  fill(Kernel, KernelStart, KernelStart + Copies * Schedule.Interval);
  R.Blocks[Header] = std::move(Prologue);
  R.Blocks[Number] = std::move(Kernel);
  return {Header, unsigned(Copies), FirstIteration,
          FirstIteration + Stages + Copies + 1};
}
