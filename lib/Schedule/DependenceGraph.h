// What must come before what in one block.

#ifndef RBC_LIB_SCHEDULE_DEPENDENCEGRAPH_H
#define RBC_LIB_SCHEDULE_DEPENDENCEGRAPH_H

#include "rbc/Schedule/ListScheduler.h"

namespace rbc::machine {

/// Whether \p A must stay before a later \p B, whatever addresses they use.
bool alwaysPrecedes(const Instr &A, const Instr &B, const Description &MD);
/// Whether their order matters if they touch the same bytes.
inline bool mayConflict(const Instr &A, const Instr &B) {
  return A.isAccess() && B.isAccess() &&
         (A.Op == Opcode::Store || B.Op == Opcode::Store);
}

/// The nodes are the positions of a block's instructions. Edges point forward.
class DependenceGraph {
public:
  struct Edge {
    unsigned To;
    /// With 0, the two may share a cycle, in order.
    unsigned Latency;
  };

  DependenceGraph(const Block &B, const SchedulingContext &Context);

  llvm::ArrayRef<Edge> successors(unsigned Node) const { return Edges[Node]; }

private:
  void add(unsigned From, unsigned To, unsigned Latency = 0) {
    Edges[From].push_back({To, Latency});
  }
  void addRegisterEdges();
  void addMemoryEdges();
  void addControlEdges();
  void keepUpdatesAfterUses();

  llvm::ArrayRef<Instr> Code;
  const SchedulingContext &Context;
  std::vector<llvm::SmallVector<Edge, 4>> Edges;
};

} // namespace rbc::machine

#endif
