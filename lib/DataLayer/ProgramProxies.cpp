// The module: its functions, blocks, instructions and call graph.

#include "Proxies.h"
#include "rbc/Options/Levels.h"
#include "rbc/ScevLite/SourceNames.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;
using Offer = Node::Offer;

Node data::locationNode(const DebugLoc &Location) {
  return Location ? Node(fileAndLine(Location)) : nullptr;
}

template <typename T> static Node textNode(const T &Unit) {
  return Node::onRequest("string", [&Unit]() -> Expected<json::Value> {
    return Node(printed([&](raw_ostream &OS) { OS << Unit; })).Value;
  });
}

/// The same counts, in the same order, for any code: an observation to learn
/// from.
template <typename RangeT> static Node featuresNode(RangeT &&Functions) {
  std::array<unsigned, Instruction::OtherOpsEnd> Opcodes = {};
  unsigned Defined = 0, Blocks = 0, Edges = 0;
  for (const Function &F : Functions) {
    Defined += !F.isDeclaration();
    for (const BasicBlock &BB : F) {
      ++Blocks;
      Edges += succ_size(&BB);
      for (const Instruction &I : BB)
        ++Opcodes[I.getOpcode()];
    }
  }
  return Node::record("features", [=](Offer Add) {
    Add("instructions", [&] { return sum_of(Opcodes); });
    Add("functions", [&] { return Defined; });
    Add("blocks", [&] { return Blocks; });
    Add("edges", [&] { return Edges; });
    for (unsigned Op = Instruction::TermOpsBegin; Op < Opcodes.size(); ++Op)
      if (Op != Instruction::UserOp1 && Op != Instruction::UserOp2)
        Add(Instruction::getOpcodeName(Op), [&] { return Opcodes[Op]; });
  });
}

/// A link to what has a node, and otherwise its text.
static Node operandNode(CompilerState &S, FunctionView &View, const Value &V) {
  if (isa<Instruction, BasicBlock, Function>(V))
    return Node::link(S.pathOf(V));
  return printed([&](raw_ostream &OS) {
    V.printAsOperand(OS, /*PrintType=*/true, View.slots());
  });
}

static Node instructionNode(CompilerState &S, Instruction &I) {
  auto Expand = [&S, &I](Offer Add) {
    FunctionView &View = S.view(*I.getFunction());
    Add("opcode", [&] { return I.getOpcodeName(); });
    Add("type", [&] {
      return printed([&](raw_ostream &OS) {
        I.getType()->print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
      });
    });
    Add("text", [&] { return View.text(I); });
    Add("location", [&] { return locationNode(I.getDebugLoc()); });
    Add("block", [&] { return Node::link(S.pathOf(*I.getParent())); });
    Add("operands", [&] {
      return Node::vector(I.getNumOperands(), [&S, &View, &I](size_t Index) {
        return operandNode(S, View, *I.getOperand(Index));
      });
    });
    Add("users", [&] { return linksTo(S, I.users()); });
    if (auto *Call = dyn_cast<CallBase>(&I))
      Add("callee", [&]() -> Node {
        Function *Callee = Call->getCalledFunction();
        return Callee ? Node::link(S.pathOf(*Callee)) : nullptr;
      });
  };
  return Node::record("instruction", Expand).anchored(I);
}

static Node blockNode(CompilerState &S, BasicBlock &BB) {
  auto Expand = [&S, &BB](Offer Add) {
    FunctionView &View = S.view(*BB.getParent());
    ArrayRef<Instruction *> Body = View.body(BB);
    Add("instruction_count", [&] { return Body.size(); });
    Add("frequency", [&] { return View.frequencies().block(BB); });
    Add("count", [&] { return S.profile().count(BB); });
    Add("loop", [&]() -> Node {
      Loop *L = View.loopOf(BB);
      return L ? Node::link(S.pathOf(*L)) : nullptr;
    });
    Add("predecessors", [&] { return linksTo(S, predecessors(&BB)); });
    Add("successors", [&] {
      return Node::vector(succ_size(&BB), [&S, &BB](size_t Index) {
        return Node::link(S.pathOf(*BB.getTerminator()->getSuccessor(Index)));
      });
    });
    Add("probabilities", [&] {
      return Node::vector(succ_size(&BB), [&View, &BB](size_t Index) {
        return View.frequencies().probability(BB, Index);
      });
    });
    Add("instructions", [&] {
      return Node::vector(Body.size(), [&S, Body](size_t Index) {
        return instructionNode(S, *Body[Index]);
      });
    });
  };
  return Node::record("block", Expand).anchored(BB);
}

static Node blocksNode(CompilerState &S, Function &F) {
  return Node::record(
      "map",
      [&S, &F](Offer Add) {
        for (BasicBlock &BB : F)
          Add(S.nameOf(BB), [&] { return blockNode(S, BB); });
      },
      [&S, &F](StringRef Name) -> std::optional<Node> {
        if (BasicBlock *BB = S.findBlock(F, Name))
          return blockNode(S, *BB);
        return std::nullopt;
      });
}

/// The direct calls in \p F.
static SmallVector<CallBase *> callsIn(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->getCalledFunction() &&
        !Call->getCalledFunction()->isIntrinsic())
      Calls.push_back(Call);
  return Calls;
}

using FunctionSet = SmallSetVector<Function *, 4>;

static FunctionSet calleesOf(Function &F) {
  return {from_range,
          map_range(callsIn(F), std::mem_fn(&CallBase::getCalledFunction))};
}

static FunctionSet callersOf(Function &F) {
  FunctionSet Callers;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U);
        Call && Call->getCalledFunction() == &F)
      Callers.insert(Call->getFunction());
  return Callers;
}

static Node namedLinks(CompilerState &S, FunctionSet Targets) {
  return Node::record("map", [&S, Targets](Offer Add) {
    for (Function *F : Targets)
      Add(S.nameOf(*F), [&] { return Node::link(S.pathOf(*F)); });
  });
}

static Node functionNode(CompilerState &S, Function &F) {
  auto Expand = [&S, &F](Offer Add) {
    Add("name", [&] { return F.getName(); });
    Add("callers", [&] { return namedLinks(S, callersOf(F)); });
    if (F.isDeclaration())
      return;
    Add("callees", [&] { return namedLinks(S, calleesOf(F)); });
    Add("calls", [&] { return linksTo(S, callsIn(F)); });
    Add("instruction_count", [&] { return F.getInstructionCount(); });
    Add("block_count", [&] { return F.size(); });
    Add("entry_count", [&] { return S.profile().entryCount(F); });
    Add("level", [&] { return std::optional<unsigned>(recordedLevel(F)); });
    Add("attributes",
        [&] { return F.getAttributes().getFnAttrs().getAsString(); });
    Add("features", [&] { return featuresNode(ArrayRef(&F, 1)); });
    Add("ir", [&] { return textNode(F); });
    Add("blocks", [&] { return blocksNode(S, F); });
    Add("loops", [&] { return loopsNode(S, F); });
    Add("regions", [&] { return regionsNode(S, F); });
  };
  return Node::record(F.isDeclaration() ? "declaration" : "function", Expand)
      .anchored(F);
}

/// A node for each declaration, or for each definition.
static Node eachFunction(CompilerState &S, bool Declared,
                         Node (*Make)(CompilerState &, Function &)) {
  return Node::record(
      "map",
      [=, &S](Offer Add) {
        for (Function &F : *S.M)
          if (F.isDeclaration() == Declared)
            Add(S.nameOf(F), [&] { return Make(S, F); });
      },
      [=, &S](StringRef Name) -> std::optional<Node> {
        if (Function *F = S.findFunction(Name);
            F && F->isDeclaration() == Declared)
          return Make(S, *F);
        return std::nullopt;
      });
}

void data::addProgram(CompilerState &S, Offer Add) {
  Module &M = *S.M;
  Add("source", [&] { return M.getSourceFileName(); });
  Add("instruction_count", [&] { return M.getInstructionCount(); });
  Add("features", [&] { return featuresNode(M); });
  Add("ir", [&] { return textNode(M); });
  Add("graph", [&] { return graphNode(M); });
  if (S.CodeSize)
    Add("code_size", [&] {
      return Node::onRequest(
          "integer", [&S]() -> Expected<json::Value> { return S.CodeSize(); });
    });
  Add("functions", [&] { return eachFunction(S, false, functionNode); });
  Add("declarations", [&] { return eachFunction(S, true, functionNode); });
  Add("call_graph", [&] {
    return eachFunction(S, false, [](CompilerState &S, Function &F) {
      return namedLinks(S, calleesOf(F));
    });
  });
}
