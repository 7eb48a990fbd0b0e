// Where a function's counters go, and what follows from their values. The build
// that counts and the build that reads the counts make the same plan.

#ifndef RBC_LIB_STATICPROFILE_COUNTERPLAN_H
#define RBC_LIB_STATICPROFILE_COUNTERPLAN_H

#include "BlockGraph.h"
#include "CallFacts.h"
#include "rbc/Options/Options.h"
#include "llvm/ADT/BitVector.h"

namespace rbc {

/// Starts the name of each record, so that none is taken for one of LLVM's.
constexpr llvm::StringLiteral RecordPrefix = "rbc.";

class CounterPlan {
public:
  CounterPlan(llvm::Function &F, Counting Mode, const CallFacts &Calls);

  struct Counter {
    /// Counts the runs of this instruction, or else how often it goes to
    /// Successor.
    llvm::Instruction *At;
    std::optional<unsigned> Successor;
  };
  llvm::ArrayRef<Counter> counters() const { return Counters; }

  std::string recordName() const;
  /// Differs between plans whose counters mean different things.
  uint64_t hash() const;

  struct Counts {
    double Calls = 0;
    /// By the edges of graph().
    std::vector<double> Edges;
    /// The calls made of functions that are counted by their callers.
    llvm::SmallVector<std::pair<const llvm::Function *, double>> Callees;
  };
  /// \p Calls matters only if the function is counted by its callers.
  Counts recover(llvm::ArrayRef<uint64_t> Values, double Calls) const;
  const BlockGraph &graph() const { return Graph; }

  static constexpr unsigned None = ~0U;
  /// An edge of the function, or the one from outside to its entry, between two
  /// nodes of the graph in which flow is conserved.
  struct Arc {
    unsigned From = 0, To = 0;
    bool IsWanted = false, IsInTree = false;
    unsigned Counter = None;
  };
  /// For edge counting: by edge, and last the entry.
  llvm::ArrayRef<Arc> arcs() const { return Arcs; }

private:
  struct CallSite {
    const llvm::Function *Callee;
    unsigned Node;
    unsigned Counter; ///< None if it runs as often as its block.
  };

  llvm::Instruction *terminator(unsigned Node) const {
    return const_cast<llvm::Instruction *>(Graph.terminator(Node));
  }
  unsigned outside() const { return Graph.size(); }
  unsigned addCounter(llvm::Instruction *At,
                      std::optional<unsigned> Successor = std::nullopt);
  unsigned countArrivals(unsigned Node);
  unsigned countEdge(unsigned Node, unsigned Edge);

  void scanCalls();
  void findTail();
  void planBlocks();
  void makeArcs();
  void planEdges();

  void recoverFromBlocks(llvm::ArrayRef<uint64_t> Values, Counts &Result) const;
  void recoverFromEdges(llvm::ArrayRef<uint64_t> Values, Counts &Result) const;

  llvm::Function &F;
  Counting Mode;
  const CallFacts &Facts;
  BlockGraph Graph;
  LoopForest Loops;
  /// Blocks that control may enter and not leave, or the reverse.
  llvm::BitVector Diverts;
  /// Blocks after which nothing is left to count, and the edges among them. A
  /// counter there could turn a tail call into one that grows the stack.
  llvm::BitVector Tail, TailEdges;
  std::vector<Counter> Counters;
  std::vector<CallSite> Sites;
  std::vector<Arc> Arcs;
  /// For block counting: each node's counters, or None.
  std::vector<unsigned> Arrivals, Departures;
};

} // namespace rbc

#endif
