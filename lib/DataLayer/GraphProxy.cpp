// The module as one graph of control flow, data flow and calls, in flat arrays
// of numbers: an observation for a graph neural network.

#include "Proxies.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc::data;

namespace {

/// The kind of an instruction's node is its opcode plus FirstInstruction.
enum NodeKind {
  FunctionNode,
  ArgumentNode,
  GlobalNode,
  ConstantNode,
  FirstInstruction
};
enum EdgeKind { ControlEdge, DataEdge, CallEdge };

class GraphBuilder {
public:
  json::Value build(const Module &M);

private:
  unsigned nodeFor(const Value &V);
  void addEdge(const Value &From, const Value &To, EdgeKind Kind);
  void addEdges(const Instruction &I);

  DenseMap<const Value *, unsigned> Numbers;
  json::Array Nodes, Edges, Sources, Targets;
};

} // namespace

static unsigned kindOf(const Value &V) {
  if (const auto *I = dyn_cast<Instruction>(&V))
    return FirstInstruction + I->getOpcode() - Instruction::TermOpsBegin;
  if (isa<GlobalValue>(V))
    return isa<Function>(V) ? FunctionNode : GlobalNode;
  return isa<Argument>(V) ? ArgumentNode : ConstantNode;
}

unsigned GraphBuilder::nodeFor(const Value &V) {
  auto [Known, IsNew] = Numbers.try_emplace(&V, Nodes.size());
  if (IsNew)
    Nodes.push_back(kindOf(V));
  return Known->second;
}

void GraphBuilder::addEdge(const Value &From, const Value &To, EdgeKind Kind) {
  Sources.push_back(nodeFor(From));
  Targets.push_back(nodeFor(To));
  Edges.push_back(unsigned(Kind));
}

void GraphBuilder::addEdges(const Instruction &I) {
  nodeFor(I);
  if (const Instruction *Next = I.getNextNode())
    addEdge(I, *Next, ControlEdge);
  const auto *Call = dyn_cast<CallBase>(&I);
  for (const Use &Operand : I.operands())
    if (const auto *Successor = dyn_cast<BasicBlock>(Operand))
      addEdge(I, Successor->front(), ControlEdge);
    else if (Call && Call->isCallee(&Operand) && isa<Function>(Operand))
      addEdge(I, *Operand, CallEdge);
    else
      addEdge(*Operand, I, DataEdge);
}

json::Value GraphBuilder::build(const Module &M) {
  for (const Function &F : M) {
    nodeFor(F);
    if (F.isDeclaration())
      continue;
    addEdge(F, F.front().front(), ControlEdge);
    for (const Argument &Parameter : F.args())
      addEdge(F, Parameter, DataEdge);
    for (const Instruction &I : instructions(F))
      addEdges(I);
  }

  json::Array NodeKinds{"function", "argument", "global", "constant"};
  for (unsigned Op = Instruction::TermOpsBegin; Op < Instruction::OtherOpsEnd;
       ++Op)
    NodeKinds.push_back(Instruction::getOpcodeName(Op));
  return json::Object{{"node_kinds", std::move(NodeKinds)},
                      {"edge_kinds", json::Array{"control", "data", "call"}},
                      {"nodes", std::move(Nodes)},
                      {"edges", std::move(Edges)},
                      {"sources", std::move(Sources)},
                      {"targets", std::move(Targets)}};
}

Node rbc::data::graphNode(const Module &M) {
  return Node::onRequest("graph", [&M]() -> Expected<json::Value> {
    return GraphBuilder().build(M);
  });
}
