#ifndef RBC_UNITTESTS_PARSEIR_H
#define RBC_UNITTESTS_PARSEIR_H

#include "llvm/IR/Module.h"
#include <memory>

namespace rbc {

/// Parses and verifies textual IR. A mistake in it fails the current test.
std::unique_ptr<llvm::Module> parseIR(llvm::LLVMContext &Context,
                                      llvm::StringRef Text);

} // namespace rbc

#endif
