// The ways in which one function can go through the back end.

#ifndef RBC_LIB_COMPILETIMEMANAGER_BACKENDCHOICE_H
#define RBC_LIB_COMPILETIMEMANAGER_BACKENDCHOICE_H

#include "rbc/CompileTimeManager/CostModel.h"

namespace rbc {

/// A function may have the tier of any level in this range.
struct LevelRange {
  Level Least, Most;
};

/// What each way through the back end would cost and lose. A price, in gain per
/// second, picks one. The function must not change meanwhile.
class BackEndChoice {
public:
  BackEndChoice(llvm::Function &F, const FunctionHeat &Heats,
                const CostModel &Costs, LevelRange Range);

  double seconds(double Price) const { return choose(Price).Seconds; }
  /// Marks the function and its blocks, in place of any earlier choice.
  void record(double Price) const;

private:
  struct Option {
    Tier BackEndTier;
    double Seconds, Loss;
    bool HasFastBlocks = false;
  };
  /// What FastISel would save and lose in it.
  struct Block {
    llvm::BasicBlock *Code;
    double Seconds, Loss;
    bool isFast(double Price) const { return Loss < Price * Seconds; }
  };
  Option choose(double Price) const;

  llvm::SmallVector<Option, 3> Options;
  std::vector<Block> Blocks;
  double AllBlockSeconds = 0, Weight = 0;
};

double totalSeconds(llvm::ArrayRef<BackEndChoice> Choices, double Price);
/// The lowest price at which all of \p Choices together take \p Seconds.
double priceWithin(llvm::ArrayRef<BackEndChoice> Choices, double Seconds);

} // namespace rbc

#endif
