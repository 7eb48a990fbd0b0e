// One path through a function: its values as terms over inputs, the conditions
// of the branches that it took, and its accesses to memory.
//
// The inputs always hold numbers that make a real execution take the path.

#ifndef RBC_LIB_LEGALITY_SYMBOLICPATH_H
#define RBC_LIB_LEGALITY_SYMBOLICPATH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"
#include <deque>

namespace rbc {

/// An integer of up to 64 bits, or an address. Equal terms are one object.
struct Term {
  enum KindT {
    Number,
    Address,   ///< Of a global, a local or a new object on the heap.
    Input,     ///< Something that no optimiser can know.
    Operation, ///< LLVM's instruction Opcode, on the operands.
    Compare,   ///< LLVM's predicate Opcode, on the operands.
    Unknown,   ///< The optimiser may know it, and this analysis does not.
  };
  KindT Kind = Unknown;
  unsigned Bits = 64, Opcode = 0;
  Term *Operands[3] = {};
  /// Whether an operation that overflows gives poison.
  bool NoSignedWrap = false, NoUnsignedWrap = false;
  uint64_t Value = 0;
  /// The global that it is the address of, or was read or returned from.
  llvm::GlobalValue *Symbol = nullptr;
  /// Whether an input is among its parts, and how many parts it has.
  bool Varies = false;
  unsigned Size = 1;
  /// Whether one of its inputs stands for something that is not modelled, which
  /// the optimiser may yet work out.
  bool IsApproximate = false;
  /// For a local object: whether any call may find it.
  bool IsCaptured = false;
  /// For an input: the path's conditions that mention it.
  llvm::SmallVector<Term *, 0> Conditions;

  bool is(unsigned Instruction) const {
    return Kind == Operation && Opcode == Instruction;
  }
  bool isZero() const { return Kind == Number && Value == 0; }
  bool isLocalObject() const { return Kind == Address && !Symbol; }
  /// The object that an address points into.
  Term *object();
  /// Itself, its operands, and theirs.
  llvm::SmallVector<Term *, 16> parts();
};

class SymbolicPath {
public:
  Term *number(unsigned Bits, uint64_t Value);
  /// Of a new local object, if \p Symbol is null.
  Term *address(llvm::GlobalValue *Symbol);
  /// It is approximate, until the caller says otherwise.
  Term *input(const llvm::ConstantRange &Range,
              llvm::GlobalValue *From = nullptr);
  /// A value that is computed from \p A and \p B in a way that is not modelled,
  /// or is read from \p From.
  Term *unknown(Term *A = nullptr, Term *B = nullptr,
                llvm::GlobalValue *From = nullptr);
  Term *operation(unsigned Opcode, unsigned Bits, Term *A, Term *B = nullptr,
                  Term *C = nullptr) {
    return combine(Term::Operation, Opcode, Bits, A, B, C);
  }
  /// The integer at \p Address in a constant \p Table.
  Term *tableEntry(llvm::GlobalVariable &Table, Term *Address, unsigned Bits);
  /// The same as \p Op, but no execution may make it overflow.
  Term *withoutWrap(Term *Op, bool Signed, bool Unsigned);
  Term *compare(unsigned Predicate, Term *A, Term *B) {
    return combine(Term::Compare, Predicate, 1, A, B, nullptr);
  }
  Term *negate(Term *Condition) {
    return compare(llvm::CmpInst::ICMP_EQ, Condition, number(1, 0));
  }

  /// Adds \p Condition to the path, if inputs can be found that keep the whole
  /// path true. It is never wrong, and often gives up.
  bool assume(Term *Condition);
  /// The same, but it leaves the path as it is.
  bool mayHold(Term *Condition) {
    Mark Before = mark();
    bool Holds = assume(Condition);
    backtrack(Before);
    return Holds;
  }

  /// Whether \p T changes with \p Input, while the path stays the same.
  bool dependsOn(Term &T, Term &Input);

  struct Event {
    enum KindT {
      Load,
      Store,
      Escape,      ///< The object Base may now hold anything.
      OutsideCall, ///< It may have written anything that has escaped.
      Merge,       ///< Paths have met, and any memory may differ between them.

    } Kind;
    Term *Base = nullptr;
    int64_t Offset = 0;
    uint64_t Bytes = 0;
    Term *Value = nullptr;
  };
  static Event access(Event::KindT Kind, Term *Address, uint64_t Bytes,
                      Term *Value = nullptr);
  void record(const Event &E) { Events.push_back(E); }
  static constexpr uint64_t RestOfObject = INT32_MAX;
  /// Records a store whose value stock may know, though the path does not.
  void storeUnknown(Term *Address, uint64_t Bytes = RestOfObject) {
    record(access(Event::Store, Address, Bytes, unknown()));
  }
  /// What \p Access would read. Null if only outside code can have written it.
  Term *contents(const Event &Access, bool IsConstant = false);
  /// The stores since the last outside call that nothing has overwritten.
  llvm::SmallVector<Event> pendingStores();

  using Mark = std::pair<size_t, size_t>;
  Mark mark() const { return {Events.size(), Constrained.size()}; }
  void backtrack(Mark To);

private:
  Term *intern(Term T);
  Term *combine(Term::KindT Kind, unsigned Opcode, unsigned Bits, Term *A,
                Term *B, Term *C);
  llvm::APInt evaluate(const Term &T);
  bool holds(const Term &Condition);
  bool solve(const Term &Condition, llvm::ArrayRef<Term *> Parts,
             const Term *Only = nullptr, const Term *Except = nullptr);

  std::deque<Term> Terms;
  llvm::DenseMap<std::tuple<unsigned, Term *, Term *, Term *, uint64_t>, Term *>
      Interned;
  std::vector<Event> Events;
  /// An input for each entry in the inputs' lists of conditions.
  std::vector<Term *> Constrained;
  uint64_t Steps = 0;
  bool IsPoison = false;
};

} // namespace rbc

#endif
