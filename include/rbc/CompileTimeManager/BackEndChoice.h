// Chooses an optimised function's tier, and the blocks that FastISel gets.

#ifndef RBC_COMPILETIMEMANAGER_BACKENDCHOICE_H
#define RBC_COMPILETIMEMANAGER_BACKENDCHOICE_H

#include "rbc/Options/Levels.h"
#include "rbc/StaticProfile/Heat.h"

namespace rbc {

/// What each way through the back end would cost and lose. A price, in gain per
/// second, picks one. The function must not change meanwhile.
class BackEndChoice {
public:
  /// The tier may be that of any level from \p Least to \p Most.
  BackEndChoice(llvm::Function &F, const FunctionHeat &Heated, Level Least,
                Level Most);

  double seconds(double Price) const { return choose(Price).Seconds; }
  void record(double Price) const;

private:
  struct Way {
    Tier Through;
    double Seconds, Loss;
    bool HasFastBlocks = false;
  };
  /// What FastISel would save and lose in it.
  struct Block {
    llvm::BasicBlock *Code;
    double Seconds, Loss;
    bool isFast(double Price) const { return Loss < Price * Seconds; }
  };
  Way choose(double Price) const;

  llvm::SmallVector<Way, 3> Ways;
  std::vector<Block> Blocks;
};

/// The lowest price at which \p Choices take at most \p Seconds, if any.
double priceWithin(llvm::ArrayRef<BackEndChoice> Choices, double Seconds);

} // namespace rbc

#endif
