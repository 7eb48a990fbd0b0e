// Interchange for nests that are imperfect, keep a sum for each column, or work
// on pointers that may alias. The outer loop is cut into strips, and the loop
// over a strip moves innermost as the lanes of vector instructions:
//
//   for (j = 0; j < n; j++) {        if (no two lanes touch the same memory)
//     s = 0;                           for (; j + 8 <= n; j += 8) {
//     for (k = 0; k < m; k++)   =>       s[0:8] = 0;
//       s += a[k] * b[k][j];             for (k = 0; k < m; k++)
//     c[j] = s;                            s[0:8] += a[k] * b[k][j:8];
//   }                                    c[j:8] = s[0:8];
//                                      }
//                                    the original loop, from j on
//
// Each lane keeps the order of its own operations, so floating-point results do
// not change.

#ifndef RBC_LIB_SCEVLITE_STRIPMINEDNEST_H
#define RBC_LIB_SCEVLITE_STRIPMINEDNEST_H

#include "rbc/ScevLite/Dependences.h"
#include "llvm/ADT/MapVector.h"

namespace rbc {

/// What the analysis below found, and the code generator needs.
struct StripPlan {
  /// The loads and stores of one address.
  struct Access {
    llvm::SmallVector<llvm::Instruction *, 2> Instructions;
    const Expr *Address;
    /// The bytes from one lane's address to the next's.
    const Expr *Stride;
    int64_t Size;
    bool Writes = false;
    /// Whether the address changes from one inner iteration to the next.
    bool Moves = false;

    bool isContiguous() const {
      return Stride->isConstant() && Stride->signedBits() == Size;
    }
  };

  llvm::Loop *Outer;
  /// In reverse post-order.
  llvm::SmallVector<llvm::BasicBlock *, 16> Blocks;
  unsigned Lanes = 0;
  /// Of the outer loop's back edge.
  const Expr *Count = nullptr;
  /// Each phi of the outer loop's header, with its step.
  llvm::SmallMapVector<llvm::PHINode *, int64_t, 2> Inductions;

  /// The instructions that may differ between lanes; those of them that become
  /// vector instructions; and all that addresses and inner branches need.
  llvm::SmallPtrSet<llvm::Instruction *, 32> Varying, Widened, Control;

  llvm::SmallVector<Access, 8> Accesses;
  llvm::SmallDenseMap<llvm::Instruction *, unsigned, 8> AccessOf;

  /// To be checked at run time: each distance in bytes is at least its bound.
  llvm::SmallSetVector<std::pair<const Expr *, int64_t>, 2> MinDistances;
  /// To be checked at run time: a write and another access, by their indices,
  /// do not meet in different lanes.
  llvm::SmallVector<std::pair<unsigned, unsigned>, 4> MayConflict;
};

/// Its steps go from cheap to costly, and must be taken in order.
class StripAnalysis {
public:
  /// The children of \p Outer must be innermost loops.
  StripAnalysis(llvm::Loop &Outer, const llvm::LoopInfo &LI);

  /// Whether all lanes take the same way, and only compute, load and store.
  bool checkControl();
  /// Whether an inner loop walks down a column, and all walk along rows once
  /// the strip is innermost.
  bool checkStrides(ScevLite &SL);
  /// Moves the code for the outer loop's bound before the loop. If it returns
  /// true, the steps must be taken again with a new ScevLite.
  bool hoistBound(Dependences &Deps, llvm::DominatorTree &DT,
                  llvm::LoopInfo &LI);
  /// Why the lanes cannot run together; empty if they can.
  llvm::StringRef checkDependences(ScevLite &SL, Dependences &Deps);

  const StripPlan &plan() const { return Plan; }

private:
  using Access = StripPlan::Access;

  const Expr *laneStride(const Expr *E, Algebra &Exprs) const;
  bool isNeverOverwritten(llvm::Instruction &Load, Dependences &Deps) const;
  const Expr *commonRowSize(const Access &A, const Access &B,
                            ScevLite &SL) const;
  llvm::StringRef checkPair(unsigned Write, unsigned Other, ScevLite &SL,
                            Dependences &Deps);

  llvm::Loop &Outer;
  StripPlan Plan;
  llvm::SmallVector<llvm::Instruction *, 8> LoadsAndStores;
};

/// Leaves the dominator tree and the loops out of date.
void stripMine(const StripPlan &Plan);

} // namespace rbc

#endif
