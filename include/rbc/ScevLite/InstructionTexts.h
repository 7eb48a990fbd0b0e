// The text of each of a function's instructions.
//
// Instruction::print visits every global of the module, so printing them one by
// one takes time that grows with the square of the module.

#ifndef RBC_SCEVLITE_INSTRUCTIONTEXTS_H
#define RBC_SCEVLITE_INSTRUCTIONTEXTS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace rbc {

class InstructionTexts {
public:
  explicit InstructionTexts(const llvm::Function &F);

  /// As Instruction::print gives it.
  llvm::StringRef operator[](const llvm::Instruction &I) const {
    auto [Begin, End] = Spans.at(&I);
    return llvm::StringRef(Listing).slice(Begin, End);
  }

private:
  std::string Listing;
  llvm::DenseMap<const llvm::Value *, std::pair<size_t, size_t>> Spans;
};

} // namespace rbc

#endif
