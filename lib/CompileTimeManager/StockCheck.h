// The legality rules can be misled, and stock's own optimiser cannot. For a
// small module it is cheap enough to ask:
//
//   keep the module as it came
//   compile it
//   if the rules have left a doubt, run stock's passes on what was kept
//   if those need fewer symbols or less stack, go back and leave it to the host

#ifndef RBC_LIB_COMPILETIMEMANAGER_STOCKCHECK_H
#define RBC_LIB_COMPILETIMEMANAGER_STOCKCHECK_H

#include "ModuleState.h"

namespace rbc {

class StockCheck {
public:
  /// Call this before the module changes.
  explicit StockCheck(ModuleState &S);

  /// Whether the module is small, and has results that depend on the order of
  /// the passes. Call this before it changes.
  bool needsHostFromStart() const;
  /// False if the module is too large to be checked.
  bool findsDifference();
  /// Makes the module what it was, if it is small enough to have been kept.
  void restoreIfKept();

private:
  std::unique_ptr<llvm::Module> readOriginal(llvm::LLVMContext &Context) const;

  ModuleState &S;
  llvm::SmallVector<char, 0> Bitcode;
};

} // namespace rbc

#endif
