// Some code is probably safe at a low level, but not proved so. A large file
// has too much of it to simplify, so its requirements are optional. They all
// apply if together they add little work. Otherwise only the smallest do.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

static bool addsAtMost(unsigned Limit, ArrayRef<Function *> Functions,
                       const RequirementMap &Result) {
  unsigned Added = 0;
  return all_of(Functions, [&](Function *F) {
    return Result.lookup(F).MinSimplification == Simplification::Host ||
           (Added += F->getInstructionCount()) <= Limit;
  });
}

void rbc::addOptionalRequirements(ArrayRef<RequirementMap> Doubts,
                                  RequirementMap &Result) {
  SetVector<Function *> All, Smallest;
  for (const RequirementMap &Doubt : Doubts) {
    SmallVector<Function *> Functions(make_first_range(Doubt));
    All.insert_range(Functions);
    if (addsAtMost(tuning::MaxDoubtSize, Functions, Result))
      Smallest.insert_range(Functions);
  }
  for (Function *F :
       addsAtMost(tuning::MaxOptionalSize, All.getArrayRef(), Result)
           ? All
           : Smallest)
    Result[F].requireOptionally();
}
