// Describes values and control flow as polynomials in iteration numbers.
//
// A dependence test compares two executions, so there are two sides. They share
// the variables of whatever is fixed during one run of a given loop.

#ifndef RBC_LIB_SCEVLITE_ITERATIONSPACE_H
#define RBC_LIB_SCEVLITE_ITERATIONSPACE_H

#include "Inequalities.h"
#include "rbc/ScevLite/ScevLite.h"

namespace rbc {

enum class Side { Source, Sink };

class IterationSpace {
public:
  /// Loops nested deeper than this have no variables.
  static constexpr unsigned MaxDepth = 16;

  /// The sides may differ in loops of depth \p FirstDepth and deeper.
  explicit IterationSpace(ScevLite &SL, unsigned FirstDepth = 1)
      : SL(SL), FirstDepth(FirstDepth) {}

  /// The iteration number, from 0, of the loop at \p Depth.
  Variable counter(unsigned Depth, Side S) const {
    return variable(Depth, 0, S);
  }
  /// The sink's iteration number minus the source's.
  Polynomial distanceAt(unsigned Depth) const {
    return Polynomial::variable(counter(Depth, Side::Sink)) -
           Polynomial::variable(counter(Depth, Side::Source));
  }
  static unsigned depthOf(Variable V) { return V >> 9; }
  static bool isCounter(Variable V) { return depthOf(V) && V % 512 < 2; }
  /// The source's and the sink's variables for all that varies at \p Depth.
  llvm::SmallVector<std::pair<Variable, Variable>, 4>
  pairsAt(unsigned Depth) const;

  /// The symbolic expression \p E, term by term.
  Polynomial convert(const Expr *E, Side S);
  /// The integer that \p V is to a use in \p UseLoop.
  Polynomial valueOf(llvm::Value *V, bool Signed, const llvm::Loop *UseLoop,
                     Side S);

  /// Assumes that the loop-invariant `nsw` arithmetic in the address of
  /// \p Access is exact. A loop bound may repeat it without the flag.
  void assumeNoOverflow(llvm::Instruction &Access, Side S);
  /// Assumes the loop bounds and the branch conditions under which \p BB runs.
  void assumeExecuted(const llvm::BasicBlock &BB, Side S);

  Inequalities Facts;

private:
  Variable variable(unsigned Depth, unsigned Index, Side S) const {
    return Depth << 9 | Index << 1 | (S == Side::Sink && Depth >= FirstDepth);
  }
  Polynomial convertTerm(const Expr *E, Side S);
  Polynomial symbolFor(const Expr *E, Side S);
  Polynomial slackOf(Comparison Test, const llvm::Loop *UseLoop, Side S);
  Polynomial slackBeforeMeeting(Comparison Test, const llvm::Loop &L, Side S);
  void assumeGuards(const llvm::BasicBlock &BB, Side S);
  void assumeBounds(const llvm::Loop &L, const llvm::BasicBlock &BB, Side S);

  ScevLite &SL;
  unsigned FirstDepth;
  llvm::SmallVector<const Expr *, 8> Symbols;
  llvm::SmallDenseMap<llvm::PointerIntPair<const Expr *, 1, Side>, Polynomial,
                      8>
      Converted;
  /// For an extension of arithmetic that does not wrap, its value term by term.
  llvm::SmallDenseMap<llvm::PointerIntPair<const Expr *, 1, Side>, const Expr *>
      ExactForms;
  /// The unsigned and the signed reading of the same bits.
  struct Readings {
    Polynomial Unsigned, Signed;
    int64_t SignedMax;
  };
  llvm::SmallVector<Readings, 0> ExtensionPairs;
};

} // namespace rbc

#endif
