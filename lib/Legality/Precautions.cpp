// Some code is probably safe at a low level, but not surely so. Most large
// files have too much of it to simplify it all. Where a file has little, that
// little gets the host's simplification too.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

void rbc::takePrecautions(const RequirementMap &Doubts,
                          RequirementMap &Result) {
  unsigned Added = 0;
  for (Function *F : make_first_range(Doubts))
    if (Result.lookup(F).MinSimplification < Simplification::Host &&
        (Added += F->getInstructionCount()) > tuning::MaxPrecautionSize)
      return;
  for (Function *F : make_first_range(Doubts))
    if (Requirements &Needs = Result[F];
        Needs.MinSimplification < Simplification::Host) {
      Needs.require(Simplification::Host);
      Needs.IsPrecaution = true;
    }
}
