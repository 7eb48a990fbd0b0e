// An exit holds back what may not be speculated. It waits only for its operands
// and for earlier exits: whatever else it overtakes is finished in its
// epilogue. So a counted loop is pipelined even on a machine without
// speculation.

#include "rbc/Schedule/LoopBody.h"
#include "DependenceGraph.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace rbc::machine;

void LoopBody::rename(const Block &Trip, Reg FirstName, const Liveness &Live) {
  DenseSet<Reg> Written;
  for (const Instr &I : Trip.Code)
    Written.insert_range(I.Defs);
  DenseMap<Reg, Reg> Current;
  auto NameOf = [&](Reg X) { return Current.lookup_or(X, X); };
  auto Append = [&](Instr I) {
    for (Reg &Def : I.Defs) {
      Reg Name = FirstName + NodeOf.size() * NumFiles + fileOf(Def);
      NodeOf[Name] = Code.size();
      Current[std::exchange(Def, Name)] = Name;
    }
    SmallVector<LiveOut, 0> &LiveAtExit = LiveOuts.emplace_back();
    for (Reg X : Live.into(I.Target))
      if (Written.contains(X))
        LiveAtExit.push_back({X, NameOf(X)});
    Code.push_back(std::move(I));
  };
  for (Instr I : Trip.Code) {
    for (Operand &O : I.Uses)
      if (O.isReg())
        O = Operand::reg(NameOf(O.reg()));
    I.CopyDestination.reset();
    if (I.isCopy())
      Current[I.Defs[0]] = I.Uses[0].reg();
    else
      Append(std::move(I));
  }

  DenseSet<Reg> Claimed;
  for (Reg X : Live.into(Trip.Next)) {
    if (NameOf(X) == X)
      continue;
    // Its first value needs a result of its own to stand in for.
    if (!NodeOf.contains(NameOf(X)) || !Claimed.insert(NameOf(X)).second)
      Append(Instr::move(X, Operand::reg(NameOf(X))));
    Carried[X] = NameOf(X);
  }
}

std::optional<LoopBody::Source> LoopBody::sourceOf(Reg Operand) const {
  const auto *Earlier = Carried.find(Operand);
  Reg Name = Earlier != Carried.end() ? Earlier->second : Operand;
  auto Found = NodeOf.find(Name);
  if (Found == NodeOf.end())
    return std::nullopt;
  return Source{Name, Found->second, Name != Operand};
}

SmallVector<LoopBody::Source, 4> LoopBody::inputsOf(unsigned Node) const {
  SmallVector<Source, 4> Inputs;
  auto Add = [&](Reg X) {
    if (std::optional<Source> From = sourceOf(X))
      Inputs.push_back(*From);
  };
  for (Operand O : Code[Node].Uses)
    if (O.isReg())
      Add(O.reg());
  for_each(make_second_range(LiveOuts[Node]), Add);
  return Inputs;
}

void LoopBody::add(unsigned From, unsigned To, unsigned Latency,
                   unsigned Distance) {
  Edge E{From, To, std::max<unsigned>(Latency, From == LoopBranch), Distance};
  Successors[From].push_back(E);
  Predecessors[To].push_back(E);
}

void LoopBody::addControlEdges(Speculation Model) {
  std::optional<unsigned> LastExit;
  for (auto [Node, I] : enumerate(Code))
    if (I.isExit())
      LastExit = Node;
  if (!LastExit)
    return;
  for (auto [Node, I] : enumerate(Code)) {
    if (I.hasEffect() || Model == Speculation::None ||
        (I.canTrap() && Model != Speculation::General))
      add(*LastExit, Node, 0, *LastExit >= Node);
    if (I.isExit())
      LastExit = Node;
  }
}

void LoopBody::addMemoryEdges(const Loop &L, const SchedulingContext &Context) {
  const Description &MD = Context.MD;
  SmallVector<unsigned> Involved;
  for (auto [Node, I] : enumerate(Code))
    if (I.isAccess() || I.hasEffect() || I.MayFault)
      Involved.push_back(Node);
  for (unsigned From : Involved)
    for (unsigned To : Involved) {
      const Instr &A = Code[From], &B = Code[To];
      std::optional<uint64_t> Distance;
      if (alwaysPrecedes(A, B, MD))
        Distance = From >= To;
      else if (From != To && mayConflict(A, B))
        Distance = From < To && Context.Memory.mayOverlap(A, B)
                       ? 0
                       : Context.Memory.carriedDistance(A, B, L);
      if (Distance)
        add(From, To, 0, std::min<uint64_t>(*Distance, MaxBlockLength));
    }
}

LoopBody::LoopBody(const Block &Trip, Reg FirstName, const Loop &L,
                   const SchedulingContext &Context) {
  rename(Trip, FirstName, Context.Live);
  Successors.resize(Code.size());
  Predecessors.resize(Code.size());
  for (auto [Node, I] : enumerate(Code))
    if (I.isExit() && !I.isGuarded())
      LoopBranch = Node;

  for (auto [Node, I] : enumerate(Code))
    for (auto [Position, O] : enumerate(I.Uses))
      if (auto From = O.isReg() ? sourceOf(O.reg()) : std::nullopt)
        add(From->Node, Node,
            Context.MD.latency(Code[From->Node].Class, I.Class, Position),
            From->Distance);
  addControlEdges(Context.speculation());
  addMemoryEdges(L, Context);
}
