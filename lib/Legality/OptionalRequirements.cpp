// Some code is probably safe at a low level, but not proved so. A large file
// has too much of it to simplify, so its requirements are optional: they apply
// only if together they add little work.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

void rbc::addOptionalRequirements(const RequirementMap &Optional,
                                  RequirementMap &Result) {
  unsigned Added = 0;
  for (Function *F : make_first_range(Optional))
    if (Result.lookup(F).MinSimplification < Simplification::Host &&
        (Added += F->getInstructionCount()) > tuning::MaxOptionalSize)
      return;
  for (Function *F : make_first_range(Optional))
    if (Requirements &Needs = Result[F];
        Needs.MinSimplification < Simplification::Host) {
      Needs.require(Simplification::Host);
      Needs.IsOptional = true;
    }
}
