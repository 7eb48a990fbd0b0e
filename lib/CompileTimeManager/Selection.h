// Chooses an instruction selector for each block of an optimised function.

#ifndef RBC_LIB_COMPILETIMEMANAGER_SELECTION_H
#define RBC_LIB_COMPILETIMEMANAGER_SELECTION_H

#include "Heat.h"

namespace llvm {
class FunctionPass;
} // namespace llvm

namespace rbc {

/// What FastISel would save and lose in each block of one function, which must
/// not change meanwhile. A block is FastISel's if SelectionDAG would gain less
/// than the price for each second that it takes longer.
class SelectorChoice {
public:
  SelectorChoice(llvm::Function &F, const FunctionHeat &Heated);

  /// In seconds of the back end.
  double saving(double Price) const;
  void markFastBlocks(double Price) const;

private:
  struct Block {
    llvm::Instruction *Terminator;
    double Seconds, Loss;
    bool isFast(double Price) const { return Loss < Price * Seconds; }
  };
  std::vector<Block> Blocks;
};

/// The lowest price at which \p Choices save \p Seconds, if any does.
double priceToSave(llvm::ArrayRef<SelectorChoice> Choices, double Seconds);

bool hasFastBlocks(const llvm::Function &F);

/// Makes FastISel leave the unmarked blocks to SelectionDAG. It must come
/// directly before instruction selection.
llvm::FunctionPass *createSelectorSteeringPass();

} // namespace rbc

#endif
