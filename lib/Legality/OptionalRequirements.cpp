// Some code is probably safe at a low level, but not proved so. A large file
// has too much of it to simplify, so its requirements are optional. They all
// apply if together they add little work. Otherwise only the small ones do.

#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

static bool addsAtMost(unsigned Limit, const Doubt &Functions,
                       const RequirementMap &Result) {
  unsigned Added = 0;
  return all_of(Functions, [&](Function *F) {
    return Result.lookup(F).MinSimplification == Simplification::Host ||
           (!hasMoreInstructionsThan(*F, Limit) &&
            (Added += F->getInstructionCount()) <= Limit);
  });
}

void rbc::addOptionalRequirements(ArrayRef<Doubt> Doubts,
                                  RequirementMap &Result) {
  Doubt All, Small;
  for (const Doubt &Functions : Doubts) {
    All.insert_range(Functions);
    if (addsAtMost(tuning::MaxDoubtSize, Functions, Result))
      Small.insert_range(Functions);
  }
  for (Function *F :
       addsAtMost(tuning::MaxOptionalSize, All, Result) ? All : Small)
    Result[F].requireOptionally();
}
