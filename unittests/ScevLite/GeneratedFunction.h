// What the property tests share: writing a random function, and running passes.

#ifndef RBC_UNITTESTS_SCEVLITE_GENERATEDFUNCTION_H
#define RBC_UNITTESTS_SCEVLITE_GENERATEDFUNCTION_H

#include "Interpreter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"
#include <random>

namespace rbc {

/// \p Quick, times the environment variable RBC_PROPERTY_SCALE if it is set.
unsigned numberOfSeeds(unsigned Quick);

/// A function under construction. Variables are allocas until a pass runs.
class GeneratedFunction {
public:
  explicit GeneratedFunction(unsigned Seed) : Random(Seed) {}

  /// Runs a pipeline as opt spells it, and verifies.
  void runPasses(llvm::StringRef Pipeline);
  /// Expects \p Pipeline to keep each input's result, if it had one. True if
  /// the function changed.
  bool expectSameAfter(llvm::StringRef Pipeline,
                       llvm::ArrayRef<std::vector<uint64_t>> Inputs,
                       unsigned MaxBlocks);
  std::string text() const;

  /// The standard's distributions differ between libraries; this does not.
  unsigned below(unsigned Limit) { return Random() % Limit; }
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  llvm::Function *F = nullptr;

protected:
  void start(llvm::Type *Result, llvm::ArrayRef<llvm::Type *> Parameters);
  llvm::BasicBlock *newBlock() {
    return llvm::BasicBlock::Create(Context, "", F);
  }
  llvm::AllocaInst *newVariable(llvm::Value *Initial);
  llvm::Value *read(llvm::AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  void emitIf(llvm::Value *Condition, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  /// \p Body gets the block after the loop.
  void emitLoop(bool TestsFirst, llvm::function_ref<llvm::Value *()> Condition,
                llvm::function_ref<void(llvm::BasicBlock *)> Body);

  std::mt19937 Random;
  llvm::LLVMContext Context;
  llvm::Module M{"generated", Context};
  llvm::IRBuilder<llvm::NoFolder> B{Context};
};

} // namespace rbc

#endif
