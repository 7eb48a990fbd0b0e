// The text of each of a function's instructions.
//
// Instruction::print visits every global of the module, so printing them one by
// one takes time that grows with the square of the module.

#ifndef RBC_SCEVLITE_INSTRUCTIONTEXTS_H
#define RBC_SCEVLITE_INSTRUCTIONTEXTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace rbc {

class InstructionTexts {
public:
  /// \p Slots must not be at \p F yet. It is afterwards.
  InstructionTexts(const llvm::Function &F, llvm::ModuleSlotTracker &Slots);

  /// As Instruction::print gives it.
  llvm::StringRef operator[](const llvm::Instruction &I) const {
    auto [Begin, End] = Spans.at(&I);
    return llvm::StringRef(Listing).slice(Begin, End);
  }

private:
  std::string Listing;
  llvm::DenseMap<const llvm::Value *, std::pair<size_t, size_t>> Spans;
};

/// Lets a function pass number its module once, and not for each function.
class SharedSlots {
public:
  /// A tracker for the module of \p F that is not at \p F yet.
  llvm::ModuleSlotTracker &before(const llvm::Function &F);

private:
  std::unique_ptr<llvm::ModuleSlotTracker> Slots;
};

} // namespace rbc

#endif
