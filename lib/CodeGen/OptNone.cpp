#include "rbc/CodeGen/OptNone.h"
#include "FastISelPreparation.h"
#include "StackSlotSharing.h"
#include "rbc/Options/Levels.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

bool rbc::markLowTiersOptNone(Module &M) {
  // The legality rules know only what these targets' FastISel does.
  if (!M.getTargetTriple().isX86() && !M.getTargetTriple().isAArch64())
    return false;
  bool Changed = false;
  for (Function &F : M) {
    // From level 3 a link changes the function, and may hide its tail calls.
    if (F.isDeclarationForLinker() || F.hasOptNone() || F.hasOptSize() ||
        tierOf(F) > Tier::Middle || recordedLevel(F) >= JumpOpt ||
        any_of(instructions(F), needsSelectionDAG))
      continue;
    shareStackSlots(F);
    prepareForFastISel(F);
    F.removeFnAttr(Attribute::AlwaysInline);
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::OptimizeNone);
    Changed = true;
  }
  return Changed;
}
