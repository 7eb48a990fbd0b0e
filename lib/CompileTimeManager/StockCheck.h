// The legality rules can be misled, and stock's own optimiser cannot. For a
// small module it is cheap enough to ask:
//
//   keep the module as it came
//   compile it
//   if it may need more than stock, run stock's passes on what was kept
//   if those need fewer symbols or less stack, go back and leave it to the host

#ifndef RBC_LIB_COMPILETIMEMANAGER_STOCKCHECK_H
#define RBC_LIB_COMPILETIMEMANAGER_STOCKCHECK_H

#include "ModuleState.h"

namespace rbc {

class StockCheck {
public:
  /// Call this before the module changes.
  explicit StockCheck(ModuleState &S);

  /// False if the module is too large to be checked.
  bool findsDifference();
  /// Makes the module what it was, if it is small enough to have been kept.
  void restoreIfKept();

private:
  std::unique_ptr<llvm::Module> readOriginal(llvm::LLVMContext &Context) const;

  ModuleState &S;
  llvm::SmallVector<char, 0> Bitcode;
  /// Stock may then know a size, and so keep a check, that rbc does not.
  bool AsksObjectSizes = false;
};

} // namespace rbc

#endif
