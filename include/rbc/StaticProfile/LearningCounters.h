// Takes the counters of a learning build out of code again.

#ifndef RBC_STATICPROFILE_LEARNINGCOUNTERS_H
#define RBC_STATICPROFILE_LEARNINGCOUNTERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace rbc {

/// Marks a function whose hot paths have no counters, but learnt counts.
inline constexpr llvm::StringLiteral LearntHotAttribute = "rbc-learnt-hot";

/// Starts the name under which LLVM's profile runtime knows the counters.
constexpr llvm::StringLiteral LearningRecordPrefix = "rbc.learn.";

/// The array of \p M's counters, or null if it has none.
llvm::GlobalVariable *findLearningCounters(llvm::Module &M);

/// Removes all counting from \p Functions, also what was inlined into them. No
/// run will then take the functions that those counters were for to be cold.
void removeLearningCounters(llvm::GlobalVariable &Counters,
                            llvm::ArrayRef<llvm::Function *> Functions);
/// The same for all functions, if \p M has counters.
void removeLearningCounters(llvm::Module &M);

} // namespace rbc

#endif
