// Estimates the entry counts of the functions that no profile describes.
//
//   calls(f) = (1 if unknown code may call f) + sum of the counts of f's call
//   sites
//
// A call through a pointer is shared among the address-taken functions of its
// type. Each cycle of the call graph is solved as a Markov chain, callers
// first.

#include "rbc/StaticProfile/Markov.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

/// The most calls that a function is taken to make back into its own cycle, per
/// call of itself. Recursion ends, whatever the heuristics say.
constexpr double MaxRecursion = 0.8;

namespace {

/// A function without a record, or all calls through pointers of one type.
struct Callee {
  double Calls = 0;
  bool HasUnknownCaller = false;
  /// Other nodes, and how often each is called per call of this one.
  SmallVector<std::pair<unsigned, double>, 2> Callees;
};

} // namespace

static SmallPtrSet<const Value *, 4> startupFunctions(const Module &M) {
  SmallPtrSet<const Value *, 4> Result;
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (const GlobalVariable *List = M.getNamedGlobal(Name);
        List && List->hasInitializer())
      for (const Value *Entry : List->getInitializer()->operands())
        if (const auto *Fields = dyn_cast<ConstantStruct>(Entry))
          Result.insert(Fields->getOperand(1));
  return Result;
}

/// The strongly connected components, callers first.
static std::vector<SmallVector<unsigned, 1>>
findCycles(ArrayRef<Callee> Nodes) {
  FlowGraph Graph;
  for (const Callee &Node : Nodes) {
    append_range(Graph.Target, make_first_range(Node.Callees));
    Graph.finishNode();
  }
  Graph.Entry = Nodes.size();
  append_range(Graph.Target, seq(Graph.Entry));
  Graph.finishNode();

  // They are the outermost loops, and the nodes outside any loop.
  LoopForest Loops(Graph);
  std::vector<SmallVector<unsigned, 1>> Cycles;
  std::vector<unsigned> CycleOf(Nodes.size());
  for (unsigned Node : Loops.order().drop_front()) {
    unsigned Parent = Loops.parent(Node);
    CycleOf[Node] =
        Parent == LoopForest::None ? Cycles.size() : CycleOf[Parent];
    Cycles.resize(std::max<size_t>(Cycles.size(), CycleOf[Node] + 1));
    Cycles[CycleOf[Node]].push_back(Node);
  }
  return Cycles;
}

static void propagateCalls(MutableArrayRef<Callee> Nodes) {
  for (ArrayRef<unsigned> Cycle : findCycles(Nodes)) {
    SmallDenseMap<unsigned, unsigned> Rows;
    for (unsigned Node : Cycle)
      Rows.try_emplace(Node, Rows.size());

    OpenChain Chain(Cycle.size());
    bool IsRecursive = false, HasUnknownCaller = false;
    for (auto [Row, Node] : enumerate(Cycle)) {
      Chain.feed(Row, Nodes[Node].Calls);
      HasUnknownCaller |= Nodes[Node].HasUnknownCaller;
      auto Inside = make_filter_range(Nodes[Node].Callees, [&](auto &Call) {
        return Rows.contains(Call.first);
      });
      double Recursion = 0;
      for (auto [To, Rate] : Inside)
        Recursion += Rate;
      for (auto [To, Rate] : Inside)
        Chain.connect(Row, Rows[To],
                      Rate / std::max(Recursion / MaxRecursion, 1.0));
      IsRecursive |= Recursion > 0;
    }
    if (IsRecursive)
      for (auto [Node, Calls] : zip_equal(Cycle, Chain.solve()))
        Nodes[Node].Calls = Calls;

    for (unsigned Node : Cycle) {
      for (auto [To, Rate] : Nodes[Node].Callees) {
        Nodes[To].HasUnknownCaller |= HasUnknownCaller;
        if (!Rows.contains(To))
          Nodes[To].Calls = std::min(Nodes[To].Calls + Nodes[Node].Calls * Rate,
                                     MaxFrequency);
      }
    }
  }
}

void ModuleProfile::deriveCalls() const {
  DenseMap<const Function *, unsigned> NodeOf;
  std::vector<Callee> Nodes;
  MapVector<const FunctionType *, SmallVector<unsigned>> AddressTaken;
  SmallPtrSet<const Value *, 4> Startup = startupFunctions(M);
  for (const Function &F : M) {
    if (F.isDeclaration() || recordedCalls(F))
      continue;
    bool IsStartup = Startup.contains(&F);
    bool Escapes = !IsStartup && F.hasAddressTaken();
    if (Escapes)
      AddressTaken[F.getFunctionType()].push_back(Nodes.size());
    bool HasUnknownCaller = Escapes || !F.isDiscardableIfUnused();
    NodeOf[&F] = Nodes.size();
    Nodes.push_back(
        {double(IsStartup || HasUnknownCaller), HasUnknownCaller, {}});
  }
  DenseMap<const FunctionType *, unsigned> NodeOfType;
  for (auto &[Type, Targets] : AddressTaken) {
    NodeOfType[Type] = Nodes.size();
    Callee &Pointer = Nodes.emplace_back();
    for (unsigned Target : Targets)
      Pointer.Callees.push_back({Target, 1.0 / Targets.size()});
  }

  auto NodeCalledBy = [&](const CallBase &Call) -> std::optional<unsigned> {
    const auto *Direct = dyn_cast<Function>(
        Call.getCalledOperand()->stripPointerCastsAndAliases());
    if (auto It = NodeOf.find(Direct); It != NodeOf.end())
      return It->second;
    if (auto It = NodeOfType.find(Call.getFunctionType());
        It != NodeOfType.end() && Call.isIndirectCall())
      return It->second;
    return std::nullopt;
  };
  for (const Function &Caller : M) {
    if (neverRan(Caller))
      continue;
    auto From = NodeOf.find(&Caller);
    for (const Instruction &I : instructions(Caller)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      std::optional<unsigned> To = Call ? NodeCalledBy(*Call) : std::nullopt;
      if (!To)
        continue;
      const Solved &Solution = solved(Caller);
      double Rate = Solution.PerCall.block(*I.getParent());
      if (From == NodeOf.end())
        Nodes[*To].Calls += Solution.Calls * Rate;
      else
        Nodes[From->second].Callees.push_back({*To, Rate});
    }
  }

  propagateCalls(Nodes);
  for (auto [F, Node] : NodeOf)
    Derivations[F] = {Nodes[Node].Calls, Nodes[Node].HasUnknownCaller};
}

ModuleProfile::Derivation ModuleProfile::derivation(const Function &F) const {
  if (Derivations.empty() && !F.isDeclaration())
    deriveCalls();
  // A declaration, or a function made since, may be called by anything.
  return Derivations.lookup_or(&F, Derivation{1, true});
}
