// `rbc-opt -serve`: gives the data layer's server this tool's files and passes.

#ifndef RBC_TOOLS_RBCOPT_SERVE_H
#define RBC_TOOLS_RBCOPT_SERVE_H

#include "Driver.h"

namespace rbc {

/// \p KindOf says what a client means to write to a path.
llvm::Error serveFiles(llvm::ArrayRef<std::string> Inputs, const Options &Opts,
                       OutputKind (*KindOf)(llvm::StringRef));

} // namespace rbc

#endif
