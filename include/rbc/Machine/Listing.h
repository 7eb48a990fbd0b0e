// Prints machine code.

#ifndef RBC_MACHINE_LISTING_H
#define RBC_MACHINE_LISTING_H

#include "rbc/Machine/Code.h"

namespace rbc::machine {

/// `r3`, `f0`, `sp` or `ra`; `%r7` or `%f8` if it is virtual.
std::string registerName(Reg R);

/// One instruction of \p R, such as `r2 = load.32 [r0 + r1*4]`.
std::string toString(const Instr &I, const Routine &R);

/// Each block, in bundles: an instruction that starts a cycle has its number.
void printListing(llvm::raw_ostream &OS, const Routine &R);

} // namespace rbc::machine

#endif
