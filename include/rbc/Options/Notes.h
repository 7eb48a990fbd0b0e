// Tells the user of something that must not fail a build.

#ifndef RBC_OPTIONS_NOTES_H
#define RBC_OPTIONS_NOTES_H

#include "llvm/ADT/Twine.h"

namespace rbc {

/// Prints `rbc: note: Text`. It is not a diagnostic, since -Werror would turn
/// that into a failure.
void printNote(const llvm::Twine &Text);

} // namespace rbc

#endif
