// Finds the cycles in a graph of calls.

#ifndef RBC_LIB_LEGALITY_FUNCTIONGRAPH_H
#define RBC_LIB_LEGALITY_FUNCTIONGRAPH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <deque>

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

/// A null function stands for all code outside the module.
class FunctionGraph {
public:
  struct Node {
    llvm::Function *F = nullptr;
    llvm::SmallVector<Node *, 4> Callees;
  };

  void addEdge(llvm::Function *From, llvm::Function *To) {
    Node *Callee = node(To);
    node(From)->Callees.push_back(Callee);
  }

  /// Calls \p Visit with the members of each cycle.
  void forEachCycle(
      llvm::function_ref<void(llvm::ArrayRef<llvm::Function *>)> Visit);

private:
  Node *node(llvm::Function *F) {
    Node *&Known = Index[F];
    if (!Known) {
      Known = &Nodes.emplace_back(Node{F, {}});
      Root.Callees.push_back(Known);
    }
    return Known;
  }

  Node Root;
  std::deque<Node> Nodes;
  llvm::DenseMap<llvm::Function *, Node *> Index;
};

} // namespace rbc

template <> struct llvm::GraphTraits<rbc::FunctionGraph::Node *> {
  using NodeRef = rbc::FunctionGraph::Node *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef N) { return N; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

inline void rbc::FunctionGraph::forEachCycle(
    llvm::function_ref<void(llvm::ArrayRef<llvm::Function *>)> Visit) {
  for (auto SCC = llvm::scc_begin(&Root); !SCC.isAtEnd(); ++SCC)
    if (SCC.hasCycle())
      Visit(llvm::map_to_vector(*SCC, [](Node *N) { return N->F; }));
}

#endif
