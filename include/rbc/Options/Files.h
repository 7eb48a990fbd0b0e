// Reads files within a limit, and writes them whole or not at all.

#ifndef RBC_OPTIONS_FILES_H
#define RBC_OPTIONS_FILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace rbc {

/// Refuses more than \p MaxMebibytes, also from a pipe or a device that never
/// ends. `-` is the standard input. An error does not name \p Path.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path, uint64_t MaxMebibytes);

/// `-` is the standard output. An error names \p Path.
llvm::Error writeWhole(llvm::StringRef Path,
                       llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// Whether \p Path is a folder, or ends in a slash to say that it will be one.
bool namesFolder(llvm::StringRef Path);

} // namespace rbc

#endif
