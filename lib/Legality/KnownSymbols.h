// Which undefined symbols does every link provide?

#ifndef RBC_LIB_LEGALITY_KNOWNSYMBOLS_H
#define RBC_LIB_LEGALITY_KNOWNSYMBOLS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class GlobalValue;
class Instruction;
} // namespace llvm

namespace rbc {

/// Whether \p F's module may assume a C library, unlike with -ffreestanding.
bool isHosted(const llvm::Function &F);

/// Whether \p Name is that of a function such as __memcpy_chk.
bool isFortified(llvm::StringRef Name);

/// Whether \p Name is that of free or of an operator delete.
bool isDeallocator(llvm::StringRef Name);

/// Whether every hosted C library has \p Symbol. That leaves out libm.
bool isInCLibrary(const llvm::GlobalValue &Symbol);
/// Whether \p Symbol belongs to C++'s library, or to a run-time library that
/// the compiler links by itself.
bool isInRuntimeLibrary(const llvm::GlobalValue &Symbol);

/// Whether the back end may make \p I a call to libm.
bool mayLowerToLibm(const llvm::Instruction &I);
/// Whether it may make \p I a call that a freestanding program must define.
bool mayLowerToLibc(const llvm::Instruction &I);
/// Whether it may make \p I a call to the compiler's library of arithmetic,
/// which kernels and firmware do without.
bool mayLowerToSupportCall(const llvm::Instruction &I);

} // namespace rbc

#endif
