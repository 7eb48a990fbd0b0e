// The passes that only optimise: any order of them, and leaving any out, keeps
// a program's meaning.

#ifndef RBC_STEERING_SAFEPASSES_H
#define RBC_STEERING_SAFEPASSES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace rbc {

/// What an order of passes may hold, as `opt` spells it in a function pipeline.
llvm::SmallVector<llvm::StringRef> orderablePasses();

/// Why \p Order is not a list of those with commas between, or an empty string.
std::string whyNotOrder(llvm::StringRef Order);

/// \p Name has no parameters and no adaptor.
bool isSkippable(llvm::StringRef Name);

} // namespace rbc

#endif
