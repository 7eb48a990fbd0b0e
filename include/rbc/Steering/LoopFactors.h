// The unroll, vector and interleave factors that were chosen for a loop.
//
// They stay with the loop as metadata of rbc's own. LLVM's vector hints would
// also let it reorder floating-point sums, so those are made only for the loop
// as the vectoriser finds it.

#ifndef RBC_STEERING_LOOPFACTORS_H
#define RBC_STEERING_LOOPFACTORS_H

#include "rbc/Legality/DriverLimits.h"
#include "rbc/Plan/Hook.h"
#include <array>

namespace rbc {

inline constexpr char FactorNames[][18] = {"unroll_factor", "vector_factor",
                                           "interleave_factor"};
/// 0, which is proposed, leaves a factor to LLVM.
using LoopFactors = std::array<Choice, std::size(FactorNames)>;

/// The factors that \p L has, but for those that have become illegal.
/// \p Limits is called only to check an unroll factor.
LoopFactors factorsOf(const llvm::Loop &L,
                      std::function<const DriverLimits &()> Limits);

enum class VectorHints { Without, With };
void setFactors(llvm::Loop &L, const LoopFactors &Factors,
                VectorHints Hints = VectorHints::Without);

/// Whether a loop of \p F has a factor.
bool hasFactors(const llvm::Function &F);

} // namespace rbc

#endif
