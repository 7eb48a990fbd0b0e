// What both forms of interchange ask of a loop.

#ifndef RBC_LIB_SCEVLITE_NESTSHAPE_H
#define RBC_LIB_SCEVLITE_NESTSHAPE_H

#include "rbc/ScevLite/ScevLite.h"

namespace rbc {

constexpr uint64_t CacheLineSize = 64;
/// A loop with fewer iterations costs more to start than its strides save.
constexpr uint64_t MinInnerTrips = 8;

/// The bytes by which \p Address moves in an iteration of \p L, up to a line.
uint64_t strideOf(const Expr *Address, const llvm::Loop &L);

/// Whether a bound or the profile says that \p L makes fewer than \p Trips.
bool isShort(const llvm::Loop &L, ScevLite &SL, uint64_t Trips = MinInnerTrips);

/// Whether \p I may be copied, run in another order, or run once for many
/// lanes.
bool isPureOrSimpleAccess(const llvm::Instruction &I);

bool hasPragma(const llvm::Loop &L);

/// Whether \p L has one branch into it, one back edge and one branch out.
bool hasOneEntryAndExit(const llvm::Loop &L);

} // namespace rbc

#endif
