// A side exit counts as a reader of every register that is live at its target.
// So what the target needs stays above the exit, and what would overwrite it
// stays below.

#include "DependenceGraph.h"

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
  struct History {
    std::optional<unsigned> Writer;
    SmallVector<unsigned, 4> Readers;
  };
  const Description &MD = Context.MD;
  SmallDenseMap<Reg, History, 32> Written;
  for (const Instr &I : Code)
    for (Reg X : I.Defs)
      Written.try_emplace(X);

  for (unsigned Node = 0; Node != Code.size(); ++Node) {
    const Instr &I = Code[Node];
    auto Read = [&](Reg X, unsigned Position) {
      auto Found = Written.find(X);
      if (Found == Written.end())
        return;
      if (std::optional<unsigned> Writer = Found->second.Writer)
        add(*Writer, Node, latency(Code[*Writer], I, Position, MD));
      Found->second.Readers.push_back(Node);
    };
    for (auto [Position, O] : enumerate(I.Uses))
      if (std::optional<Reg> X = O.readsRegister())
        Read(*X, Position);
    if (I.Op == Opcode::Branch)
      for (Reg X : Context.Live.into(I.Target))
        Read(X, I.Uses.size());

    for (Reg X : I.results()) {
      History &H = Written[X];
      for (unsigned Reader : H.Readers)
        if (Reader != Node)
          add(Reader, Node);
      // Writes to one register complete in order.
      if (H.Writer) {
        unsigned Earlier = MD.operation(Code[*H.Writer].Class).Latency;
        add(*H.Writer, Node,
            Earlier - std::min(Earlier, MD.operation(I.Class).Latency));
      }
      H = {Node, {}};
    }
  }
}

void DependenceGraph::addMemoryEdges() {
  unsigned StoreLatency = Context.MD.operation(OpClass::Store).Latency;
  // Since the latest ordered instruction, which comes first.
  SmallVector<unsigned> Earlier;
  for (auto [Node, I] : enumerate(Code)) {
    if (!I.isAccess() && !I.Ordered)
      continue;
    for (unsigned Other : Earlier) {
      const Instr &Before = Code[Other];
      if (I.Ordered || Before.Ordered ||
          ((I.Op == Opcode::Store || Before.Op == Opcode::Store) &&
           Context.Memory.mayOverlap(Before, I)))
        add(Other, Node,
            Before.Op == Opcode::Store && I.Op == Opcode::Load ? StoreLatency
                                                               : 0);
    }
    if (I.Ordered)
      Earlier.clear();
    Earlier.push_back(Node);
  }
}

void DependenceGraph::addControlEdges() {
  Speculation Model =
      Context.AcrossExits ? Context.MD.Speculates : Speculation::None;
  std::optional<unsigned> LastExit;
  SmallVector<unsigned> StayAbove;
  for (auto [Node, I] : enumerate(Code)) {
    if (LastExit && (I.hasEffect() || Model == Speculation::None ||
                     (I.MayFault && Model != Speculation::General)))
      add(*LastExit, Node);
    // A branch at the end stays there, where it can be inverted.
    if (I.isExit() && Node + 1 == Code.size()) {
      for (unsigned Other = 0; Other != Node; ++Other)
        add(Other, Node);
    } else if (I.isExit()) {
      for (unsigned Other : std::exchange(StayAbove, {}))
        add(Other, Node);
      LastExit = Node;
    } else if (I.hasEffect() || !Context.AcrossExits) {
      StayAbove.push_back(Node);
    }
  }
}

/// If `i + 1` rose above a use of `i`, the two would need a register each and a
/// copy between them, which only a wide machine has a spare slot for.
void DependenceGraph::keepUpdatesAfterUses() {
  for (auto [Position, Copy] : enumerate(Code)) {
    if (!Copy.Feeds || !Copy.isFree() || !isVirtual(*Copy.Feeds))
      continue;
    const Instr *Update = find_if(Code, [&, &Copy = Copy](const Instr &I) {
      return is_contained(I.Defs, Copy.Uses[0].reg());
    });
    unsigned Node = Update - Code.begin();
    if (Node >= Position || Update->Class != OpClass::Alu)
      continue;
    for (unsigned User = 0; User != Node; ++User)
      if (is_contained(Code[User].Uses, Operand::reg(*Copy.Feeds)))
        add(User, Node);
  }
}
