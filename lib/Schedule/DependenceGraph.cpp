// A side exit counts as a reader of every register that is live at its target.
// So what the target needs stays above the exit, and what would overwrite it
// stays below. Guarded instructions on disjoint paths never both take effect,
// so neither waits for the other.

#include "DependenceGraph.h"
#include "Sentinels.h"

using namespace llvm;
using namespace rbc::machine;

DependenceGraph::DependenceGraph(const Block &B,
                                 const SchedulingContext &Context)
    : Code(B.Code), Context(Context), Edges(B.Code.size()) {
  addRegisterEdges();
  addMemoryEdges();
  addControlEdges();
  if (Context.MD.IssueWidth < 4)
    keepUpdatesAfterUses();
}

void DependenceGraph::addRegisterEdges() {
  struct Reader {
    unsigned Node;
    bool IsConditional;
  };
  /// Since the latest write that no guard can prevent, and with that one.
  struct History {
    SmallVector<unsigned, 1> Writers;
    SmallVector<Reader, 4> Readers;
  };
  const Description &MD = Context.MD;
  SmallDenseMap<Reg, History, 32> Written;
  for (const Instr &I : Code)
    for (Reg X : I.Defs)
      Written.try_emplace(X);
  auto Misses = [](const Instr &Writer, const Instr &Other) {
    return Writer.mayKeepResults() && areDisjoint(Writer, Other);
  };

  for (unsigned Node = 0; Node != Code.size(); ++Node) {
    const Instr &I = Code[Node];
    auto Read = [&](Reg X, unsigned Position) {
      auto Found = Written.find(X);
      if (Found == Written.end())
        return;
      bool IsConditional = I.isGuarded() && Position < I.operands().size();
      for (unsigned Writer : Found->second.Writers)
        if (!IsConditional || !Misses(Code[Writer], I))
          add(Writer, Node, latency(Code[Writer], I, Position, MD));
      Found->second.Readers.push_back({Node, IsConditional});
    };
    for (auto [Position, O] : enumerate(I.Uses))
      if (std::optional<Reg> X = O.readsRegister())
        Read(*X, Position);
    if (I.Op == Opcode::Branch)
      for (Reg X : Context.Live.into(I.Target))
        Read(X, I.Uses.size());

    for (Reg X : I.results()) {
      History &H = Written[X];
      for (auto [Other, IsConditional] : H.Readers)
        if (Other != Node && !(IsConditional && Misses(I, Code[Other])))
          add(Other, Node);
      for (unsigned Other : H.Writers) {
        // Liveness takes a write that does not merge for the start of a value.
        const Instr &Before = Code[Other];
        if (Misses(I, Before) && Before.mayKeepResults() &&
            I.Merges == Before.Merges)
          continue;
        // Writes to one register complete in order.
        unsigned Earlier = MD.operation(Before.Class).Latency;
        add(Other, Node,
            Earlier - std::min(Earlier, MD.operation(I.Class).Latency));
      }
      if (!I.mayKeepResults())
        H = {};
      H.Writers.push_back(Node);
    }
  }
}

/// Whether it keeps its place beside an ordered instruction.
static bool isObservable(const Instr &I, const Description &MD) {
  return I.isAccess() || I.Ordered || I.Op == Opcode::Check ||
         (I.MayFault && MD.Speculates == Speculation::Sentinel);
}

bool rbc::machine::alwaysPrecedes(const Instr &A, const Instr &B,
                                  const Description &MD) {
  return (A.Ordered || B.Ordered) && isObservable(A, MD) && isObservable(B, MD);
}

void DependenceGraph::addMemoryEdges() {
  const Description &MD = Context.MD;
  // Since the latest ordered instruction, which comes first.
  SmallVector<unsigned> Earlier;
  for (auto [Node, I] : enumerate(Code)) {
    // An early load may pass any store, but gains nothing past a likely alias.
    if (I.Early) {
      for (auto [Other, Before] : enumerate(Code.take_front(Node)))
        if (mayConflict(Before, I) && Context.Memory.likelyOverlap(Before, I))
          add(Other, Node);
      continue;
    }
    if (!isObservable(I, MD))
      continue;
    for (unsigned Other : Earlier) {
      const Instr &Before = Code[Other];
      if (alwaysPrecedes(Before, I, MD) ||
          (mayConflict(Before, I) && Context.Memory.mayOverlap(Before, I)))
        add(Other, Node);
    }
    if (I.Ordered)
      Earlier.clear();
    Earlier.push_back(Node);
  }
}

void DependenceGraph::addControlEdges() {
  Speculation Model = Context.speculation();
  std::optional<unsigned> LastExit;
  SmallVector<unsigned> StayAbove;
  for (auto [Node, I] : enumerate(Code)) {
    bool HasExactFault =
        I.canTrap() && Context.MD.Speculates == Speculation::Sentinel;
    if (LastExit && (I.hasEffect() || Model == Speculation::None ||
                     (I.MayFault && Model == Speculation::Restricted) ||
                     (HasExactFault && !isDeferrable(I))))
      add(*LastExit, Node);
    // A branch at the end stays there, where it can be inverted.
    if (I.isExit() && Node + 1 == Code.size()) {
      for (unsigned Other = 0; Other != Node; ++Other)
        add(Other, Node);
    } else if (I.isExit()) {
      for (unsigned Other : std::exchange(StayAbove, {}))
        add(Other, Node);
      LastExit = Node;
    } else if (I.hasEffect() || HasExactFault || !Context.movesAcrossExits()) {
      StayAbove.push_back(Node);
    }
  }
}

/// If `i + 1` rose above a use of `i`, the two would need a register each and a
/// copy between them, which only a wide machine has a spare slot for.
void DependenceGraph::keepUpdatesAfterUses() {
  for (auto [Position, Copy] : enumerate(Code)) {
    if (!Copy.CopyDestination || !Copy.isFree() ||
        !isVirtual(*Copy.CopyDestination))
      continue;
    const Instr *Update = find_if(Code, [&, &Copy = Copy](const Instr &I) {
      return is_contained(I.Defs, Copy.Uses[0].reg());
    });
    unsigned Node = Update - Code.begin();
    if (Node >= Position || Update->Class != OpClass::Alu)
      continue;
    for (unsigned User = 0; User != Node; ++User)
      if (is_contained(Code[User].Uses, Operand::reg(*Copy.CopyDestination)))
        add(User, Node);
  }
}
