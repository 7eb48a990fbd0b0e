// Reads JSON that anyone may have written, within limits of size and depth.

#ifndef RBC_PLAN_JSONFILE_H
#define RBC_PLAN_JSONFILE_H

#include "llvm/Support/JSON.h"

namespace rbc {

llvm::Expected<llvm::json::Value> parseJSON(llvm::StringRef Text);

/// An error does not name \p Path.
llvm::Expected<llvm::json::Value> readJSON(llvm::StringRef Path);

} // namespace rbc

#endif
