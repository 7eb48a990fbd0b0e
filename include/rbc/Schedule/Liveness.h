// Which registers hold a value that may still be read?

#ifndef RBC_SCHEDULE_LIVENESS_H
#define RBC_SCHEDULE_LIVENESS_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// Takes time in proportion to the code and the answer. Scheduling a block
/// leaves it valid.
class Liveness {
public:
  explicit Liveness(const Routine &R);

  /// The registers that are live on entry to a block, sorted; none for NoBlock.
  llvm::ArrayRef<Reg> into(unsigned Block) const {
    return Block == NoBlock ? llvm::ArrayRef<Reg>()
                            : llvm::ArrayRef(LiveIn[Block]);
  }
  /// Those that are live after the last instruction of \p B, sorted.
  std::vector<Reg> atEnd(const Block &B) const;

  /// Walks \p B from its end. It reports each register that becomes live or
  /// dead to \p SetLive, and calls \p Visit with each instruction when the
  /// reports so far describe the point just after that.
  void walkBackward(const Block &B,
                    llvm::function_ref<void(Reg, bool IsLive)> SetLive,
                    llvm::function_ref<void(const Instr &)> Visit) const;

  /// Takes note of \p B, a later block that no older one depends on yet.
  void add(unsigned Number, const Block &B);

private:
  std::vector<std::vector<Reg>> LiveIn;
};

} // namespace rbc::machine

#endif
