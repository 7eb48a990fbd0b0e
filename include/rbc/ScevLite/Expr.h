// Chains of recurrences and their algebra.
//
// An expression denotes an integer of 1 to 64 bits in wrapping arithmetic; a
// pointer is its address. Every operation is total and none carries a no-wrap
// flag, so an expression means the same wherever it appears. Expressions are
// uniqued: equal normal forms are equal pointers.

#ifndef RBC_SCEVLITE_EXPR_H
#define RBC_SCEVLITE_EXPR_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"

namespace llvm {
class Loop;
class ModuleSlotTracker;
class Value;
class raw_ostream;
} // namespace llvm

namespace rbc {

enum class ExprKind : uint8_t {
  Constant,   ///< Bits.
  Opaque,     ///< The IR value Val, about which nothing more is said.
  Sum,        ///< Bits + the sum of Coefficients[i] * Operands[i].
  Product,    ///< Of all operands.
  Truncate,   ///< Of its operand, to Width.
  ZeroExtend, ///< From 64 bits to 64, it reads its operand as unsigned.
  SignExtend, ///< From 64 bits to 64, it reads its operand as signed.
  Binary,     ///< Operands[0] Op Operands[1].
  ActiveBits, ///< The number of bits that its operand needs.
  Binomial,   ///< C(Operands[0], Bits).
  Chain,      ///< {start,Op,step}: each iteration applies Op with the step.
  WrapAround, ///< Operands[0] at first, then Operands[1] an iteration late.
  Periodic,   ///< Each operand in turn.
};

/// A division by zero gives zero, and a shift past the width saturates.
enum class Operation : uint8_t {
  Add,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  AShr,
  Pow,
  And,
  Or,
  Xor,
  SMax,
  SMin,
  UMax,
  UMin,
};

struct Expr {
  ExprKind Kind;
  Operation Op = Operation::Add;
  uint8_t Width;
  /// An upper bound on the bits that any coefficient needs, sign apart.
  uint8_t Magnitude = 0;
  /// Order of creation, which sorts the operands of sums and products.
  unsigned ID = 0;
  /// The number of nodes, written out as a tree.
  unsigned Size = 1;
  /// The depth of Scope, and of the deepest loop in which an opaque part
  /// varies.
  unsigned Depth = 0, OpaqueDepth = 0;
  unsigned Hash = 0;
  uint64_t Bits = 0;
  llvm::Value *Val = nullptr;
  /// The innermost loop in which the value varies. Every other loop that the
  /// expression mentions encloses it.
  const llvm::Loop *Scope = nullptr;
  llvm::ArrayRef<const Expr *> Operands;
  llvm::ArrayRef<uint64_t> Coefficients;

  Expr(ExprKind Kind, unsigned Width) : Kind(Kind), Width(Width) {}

  bool isConstant() const { return Kind == ExprKind::Constant; }
  bool isZero() const { return isConstant() && Bits == 0; }
  bool isOne() const { return isConstant() && Bits == 1; }
  bool isExtension() const {
    return Kind == ExprKind::ZeroExtend || Kind == ExprKind::SignExtend;
  }
  bool isChain(Operation With) const {
    return Kind == ExprKind::Chain && Op == With;
  }
  /// A chain, a wrap-around or a periodic variable.
  bool isRecurrence() const { return Kind >= ExprKind::Chain; }
  /// {start,+,step} with a step that is invariant in its loop.
  bool isAffine() const {
    return isChain(Operation::Add) && step()->Depth < Depth;
  }
  /// {c0,+,c1,+,...} with invariant coefficients.
  bool isPolynomial() const {
    return isAffine() || (isChain(Operation::Add) && step()->isPolynomial());
  }
  /// Whether the iteration number and invariants determine the value in Scope.
  bool isExact() const { return OpaqueDepth < Depth; }
  bool variesIn(const llvm::Loop &L) const;
  /// Whether \p Test holds for this or any part of it.
  bool contains(llvm::function_ref<bool(const Expr *)> Test) const;
  bool contains(const Expr *Part) const;

  const Expr *start() const { return Operands[0]; }
  const Expr *step() const { return Operands[1]; }
  llvm::APInt constant() const { return llvm::APInt(Width, Bits); }
  int64_t signedBits() const { return llvm::SignExtend64(Bits, Width); }

  /// Prints in the notation of LLVM's ScalarEvolution.
  void print(llvm::raw_ostream &OS, llvm::ModuleSlotTracker &Slots) const;
  /// Prints a polynomial chain over binomials: `3 + 4*C(%l,1) + 5*C(%l,2)`.
  void printClosedForm(llvm::raw_ostream &OS,
                       llvm::ModuleSlotTracker &Slots) const;
};

/// Owns expressions, and builds them in normal form.
class Algebra {
public:
  static constexpr unsigned MaxWidth = 64;

  const Expr *constant(unsigned Width, uint64_t Bits);
  const Expr *opaque(llvm::Value *V, unsigned Width, const llvm::Loop *Scope);
  const Expr *add(const Expr *A, const Expr *B) { return addScaled(A, B, 1); }
  const Expr *add(const Expr *A, uint64_t Bits);
  const Expr *subtract(const Expr *A, const Expr *B) {
    return addScaled(A, B, -1);
  }
  /// A + Factor * B.
  const Expr *addScaled(const Expr *A, const Expr *B, uint64_t Factor);
  const Expr *scale(const Expr *E, uint64_t Factor);
  const Expr *multiply(const Expr *A, const Expr *B);
  const Expr *binary(Operation Op, const Expr *A, const Expr *B);
  const Expr *truncate(const Expr *E, unsigned Width);
  const Expr *extend(const Expr *E, unsigned Width, bool Signed);
  /// Truncates or extends, as the widths require.
  const Expr *resize(const Expr *E, unsigned Width, bool Signed = false);
  const Expr *activeBits(const Expr *E);
  const Expr *binomial(const Expr *N, unsigned K, unsigned Width);
  const Expr *chain(Operation Op, const Expr *Start, const Expr *Step,
                    const llvm::Loop &L);
  const Expr *wrapAround(const Expr *First, const Expr *Rest,
                         const llvm::Loop &L);
  const Expr *periodic(llvm::ArrayRef<const Expr *> Values,
                       const llvm::Loop &L);

  /// Rebuilds \p E from its operands as \p Map gives them; null if any is.
  const Expr *mapOperands(const Expr *E,
                          llvm::function_ref<const Expr *(const Expr *)> Map);

  /// The value of \p E in iteration \p N of \p L, from 0. Null if it has no
  /// closed form.
  const Expr *atIteration(const Expr *E, const llvm::Loop &L, const Expr *N);

private:
  struct Term {
    const Expr *Part;
    uint64_t Coefficient;
  };
  struct Uniquing : llvm::DenseMapInfo<const Expr *> {
    static unsigned getHashValue(const Expr *E) { return E->Hash; }
    static bool isEqual(const Expr *A, const Expr *B);
  };

  const Expr *intern(Expr Node, llvm::ArrayRef<const Expr *> Operands = {},
                     llvm::ArrayRef<uint64_t> Coefficients = {});
  const Expr *sum(unsigned Width, uint64_t Bits, llvm::ArrayRef<Term> Terms);
  const Expr *sumIntoChain(unsigned Width, uint64_t Bits,
                           llvm::ArrayRef<Term> Terms);
  const Expr *multiplyChain(const Expr *Chain, const Expr *Other);
  const Expr *simplifyWithConstant(Operation Op, const Expr *A, const Expr *C);
  const Expr *chainAtIteration(const Expr *E, const Expr *N);

  llvm::BumpPtrAllocator Memory;
  llvm::DenseSet<const Expr *, Uniquing> Nodes;
};

} // namespace rbc

#endif
