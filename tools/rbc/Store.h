// Changes the .rbc folder. Each file is replaced whole, so compiles need no
// lock, and a crash or a full disk leaves the old file.

#ifndef RBC_TOOLS_RBC_STORE_H
#define RBC_TOOLS_RBC_STORE_H

#include "Folder.h"
#include "rbc/Learning/LearntCounts.h"

namespace rbc {

/// Makes the folder if it is missing, and adds whichever of its files are.
llvm::Error createFolder(llvm::StringRef Path);

/// Calls \p Change once no other process is changing the folder.
llvm::Error whileLocked(const Folder &Store,
                        llvm::function_ref<llvm::Error()> Change);

/// Writes a file whole, and makes the folders above it.
llvm::Error writeFile(llvm::StringRef Path,
                      llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// A file that does not exist has no counts.
llvm::Expected<LearntCounts> readCounts(llvm::StringRef Path);

/// Has build tools compile \p Unit again.
llvm::Error markPending(const Folder &Store, llvm::StringRef Unit);
/// The units that were marked, and not compiled since.
std::vector<std::string> pendingUnits(const Folder &Store);

/// Replaces the seed, and has the units that go by it compiled again.
llvm::Error writeSeed(const Folder &Store, const LearntCounts &Seed);

llvm::Error forgetAll(const Folder &Store);

} // namespace rbc

#endif
