// What the checkers share with one another, and with no pass.

#ifndef RBC_LIB_SCHEDULE_CHECKING_H
#define RBC_LIB_SCHEDULE_CHECKING_H

#include "rbc/Schedule/ListScheduler.h"
#include <map>

namespace rbc::machine {

/// Runs code on symbols: a value is known by the instruction that made it.
class SymbolicState {
public:
  /// The Id, the iteration and the number of the result. A register's first
  /// value has Id 0, and the register for a number. A constant has the highest
  /// Id, and its bits.
  using Value = std::tuple<unsigned, unsigned, unsigned>;
  using Values = llvm::SmallVector<Value, 4>;

  Value in(Reg X) const { return Held.lookup_or(X, Value{0, 0, X}); }
  /// The values of the registers among \p Operands.
  Values read(llvm::ArrayRef<Operand> Operands) const {
    Values Read;
    for (Operand O : Operands)
      if (O.isReg())
        Read.push_back(in(O.reg()));
    return Read;
  }
  Values read(llvm::ArrayRef<Reg> Registers) const {
    Values Read;
    for (Reg X : Registers)
      Read.push_back(in(X));
    return Read;
  }
  static bool onlyCopies(const Instr &I) {
    return I.Op == Opcode::Move && I.Uses[0].isReg() &&
           fileOf(I.Uses[0].reg()) == fileOf(I.Defs[0]);
  }
  void execute(const Instr &I, unsigned Iteration = 0) {
    if (I.Op == Opcode::Move && I.Uses[0].isImmediate()) {
      uint64_t Bits = I.Uses[0].immediate();
      Held[I.Defs[0]] = {UINT_MAX, llvm::Hi_32(Bits), llvm::Lo_32(Bits)};
      return;
    }
    for (auto [Number, X] : llvm::enumerate(I.Defs)) {
      Value Made =
          onlyCopies(I) ? in(I.Uses[0].reg()) : Value(I.Id, Iteration, Number);
      Held[X] = Made;
    }
  }

private:
  llvm::DenseMap<Reg, Value> Held;
};

/// Why \p Hoisted may not come before \p Passed, which it used to follow; or
/// null. \p MayOverlap is asked only about accesses.
const char *whyIllegalToSwap(const Instr &Hoisted, const Instr &Passed,
                             const Description &MD,
                             llvm::function_ref<bool()> MayOverlap);

/// Whether a tag on the result of the first instruction of \p Code gets to an
/// instruction that reports it, no later than the one with the Id \p Deadline.
bool isReportedBy(llvm::ArrayRef<Instr> Code, unsigned Deadline);

/// The Id of the first exit or ordered instruction in \p Code; 0 if it has
/// none.
unsigned firstBarrier(llvm::ArrayRef<Instr> Code);

/// Follows a block's cycles as the machine would.
class TimingChecker {
public:
  /// In a kernel, each instruction says which units it takes.
  TimingChecker(const Description &MD, bool IsKernel)
      : MD(MD), IsKernel(IsKernel) {}
  /// Why \p I cannot issue in cycle \p At; or null.
  const char *issue(const Instr &I, unsigned At);

private:
  const Description &MD;
  bool IsKernel;
  /// With its cycle.
  llvm::DenseMap<Reg, std::pair<const Instr *, unsigned>> Writer;
  /// By unit and cycle.
  std::map<std::pair<unsigned, unsigned>, unsigned> Busy;
  unsigned Cycle = 0, Issued = 0;
};

} // namespace rbc::machine

#endif
