// What both kinds of instrumentation need to put counters into IR.

#ifndef RBC_LIB_STATICPROFILE_INCREMENTS_H
#define RBC_LIB_STATICPROFILE_INCREMENTS_H

#include "CounterPlan.h"

namespace rbc {

/// Step is added to a counter just before an instruction.
struct Increment {
  llvm::Instruction *Before;
  llvm::Value *Step;
};

/// Splits the counter's edge if it must.
Increment makeRoomFor(const CounterPlan::Counter &C);

/// An alias tag that nothing else aliases, not even `char`, so that counters do
/// not force the program's values out of registers. Null if \p M has no tags.
llvm::MDNode *counterAliasTag(const llvm::Module &M);

} // namespace rbc

#endif
