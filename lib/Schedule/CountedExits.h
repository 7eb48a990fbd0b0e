// Tests an unrolled loop's counter once a trip.

#ifndef RBC_LIB_SCHEDULE_COUNTEDEXITS_H
#define RBC_LIB_SCHEDULE_COUNTEDEXITS_H

#include "rbc/Schedule/ListScheduler.h"

namespace rbc::machine {

/// \p Trip is the straightened code of \p Blocks. Returns it with one test in
/// the place of those that compare a counter with its bound; nothing if there
/// are few. That test leaves for the old blocks when the bound is near.
std::optional<Block> mergeCountedExits(Routine &R,
                                       llvm::ArrayRef<unsigned> Blocks,
                                       Block Trip,
                                       const SchedulingContext &Context);

} // namespace rbc::machine

#endif
