// Might the optimiser work out a value at compile time? Answers on unoptimised
// IR, across calls, without changing anything.

#ifndef RBC_LIB_LEGALITY_FOLDABILITY_H
#define RBC_LIB_LEGALITY_FOLDABILITY_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/PointerIntPair.h"
#include "llvm/IR/Instructions.h"

namespace rbc {

/// The value that decides where \p BB goes next, or null.
llvm::Value *conditionOf(const llvm::BasicBlock &BB);

class Foldability {
public:
  enum Goal {
    ConstantEverywhere, ///< The value is known in each call of its function.
    ConstantSomewhere,  ///< It is known in some call.
    KnownObject, ///< In some call it points into an object whose size is known.
  };
  explicit Foldability(Goal Wanted) : Wanted(Wanted) {}

  bool mayFold(llvm::Value *V) { return mayFold({V, false}, 0); }

  /// Calls \p Visit with each function whose arguments or result \p V's folding
  /// passes through, and that no earlier call has reported.
  void forEachBoundary(llvm::Value *V,
                       llvm::function_ref<void(llvm::Function &)> Visit);

private:
  /// A value or, with the flag, what it points to or, being a function,
  /// returns.
  using Node = llvm::PointerIntPair<llvm::Value *, 1, bool>;

  /// A node may fold if in each of its groups some member may.
  using Group = llvm::SmallVector<Node, 2>;
  using Sources = llvm::SmallVector<Group, 2>;
  struct Input;

  static Sources opaque() { return {Group()}; }
  static Sources allOf(const Group &Members);
  static Sources merge(llvm::ArrayRef<Input> Inputs, bool Contents = false);
  static Sources ofLocal(llvm::AllocaInst &Local, bool Contents);
  Sources ofParameter(llvm::Argument &Parameter, bool Contents) const;
  Sources ofContents(llvm::Value &Pointer) const;
  Sources ofValue(llvm::Value &V) const;
  Sources sources(Node N) const;
  bool mayFold(Node N, unsigned Depth);

  Goal Wanted;
  llvm::DenseMap<Node, bool> Known;
  llvm::DenseSet<Node> Reported;
};

} // namespace rbc

#endif
