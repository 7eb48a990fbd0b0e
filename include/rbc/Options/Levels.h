// What each level does, and what it is expected to buy.

#ifndef RBC_OPTIONS_LEVELS_H
#define RBC_OPTIONS_LEVELS_H

#include "rbc/Options/Options.h"

namespace llvm {
class Function;
} // namespace llvm

namespace rbc {

/// How much of the back end a function gets.
enum class Tier {
  Fast,   ///< As at -O0.
  Middle, ///< FastISel with a real register allocator.
  Lean,   ///< SelectionDAG where it pays, and the best machine passes.
  Host,   ///< SelectionDAG where it pays, and all of the host's passes.
};
constexpr unsigned NumTiers = unsigned(Tier::Host) + 1;

struct LevelInfo {
  llvm::StringRef Name;
  /// As `opt -passes=` spells them. From level 1 they follow inlining and
  /// CleanupPasses, and from level 4 the host's passes as well.
  llvm::StringRef Passes;
  Tier BackEnd;
  /// Run time against level 4: of most code, and of counted loops without
  /// calls, which the loop passes can vectorise or unroll.
  double Slowdown, CountedLoopSlowdown;
};

const LevelInfo &levelInfo(Level L);

/// Puts a function in SSA form, before it is inlined or after it has inlined.
extern const char *const CleanupPasses;
/// From level 4, these precede the host's function simplification. Level 4's
/// own passes precede its vectoriser.
extern const char *const LoopNestPasses;
/// In place of the host's function simplification at -O2: its passes, without
/// the repeats that gain nothing on code that is clean already.
extern const char *const SimplificationPasses;
/// For code that is right only when its constants are folded.
extern const char *const FoldingPasses;

/// The level is kept in the IR, as an attribute, for the back end.
void recordLevel(llvm::Function &F, Level L);
std::optional<Level> recordedLevel(const llvm::Function &F);
/// Overrides the tier of \p F's level.
void recordTier(llvm::Function &F, Tier T);
Tier tierOf(const llvm::Function &F);
void forgetLevel(llvm::Function &F);
/// Makes \p F's recorded level hold in tools that know nothing of rbc.
void sealLevel(llvm::Function &F);

} // namespace rbc

#endif
