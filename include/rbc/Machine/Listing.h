// Prints machine code.

#ifndef RBC_MACHINE_LISTING_H
#define RBC_MACHINE_LISTING_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// `r3`, `f0`, `sp` or `ra`; `%r7` or `%f8` if it is virtual.
std::string registerName(Reg R);

/// One instruction of \p R, such as `r2 = load.32 [r0 + r1*4]`.
std::string toString(const Instr &I, const Routine &R);

/// `app.c:12`; empty if \p I has no source line.
std::string sourceLine(const Instr &I);

/// Each block, in bundles: an instruction that starts a cycle has its number,
/// and one from another source line than the last names that line.
void printListing(llvm::raw_ostream &OS, const Routine &R);

} // namespace rbc::machine

#endif
