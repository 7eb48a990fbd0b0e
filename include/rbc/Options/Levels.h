// What each level does, and what it is expected to buy.

#ifndef RBC_OPTIONS_LEVELS_H
#define RBC_OPTIONS_LEVELS_H

#include "rbc/Options/Options.h"

namespace llvm {
class Function;
class Instruction;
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

/// How far a function has been simplified before it gets its level's passes.
enum class Simplification {
  None,
  SSA,      ///< CleanupPasses. Every function gets that much.
  Combined, ///< CombiningPasses.
  Host,     ///< The host's function simplification, and its inlining.
};

/// The kinds of code that lose differently to a low level.
enum CodeKind : unsigned {
  OrdinaryCode,
  /// A small innermost loop without calls.
  TightLoop,
  /// A tight loop that may be vectorised or unrolled, or floating-point
  /// arithmetic that may be vectorised.
  VectorisableCode,
  NumCodeKinds
};

struct LevelInfo {
  llvm::StringRef Name;
  /// As `opt -passes=` spells them. They follow inlining and CleanupPasses, and
  /// from level 4 the host's passes as well.
  llvm::StringRef Passes;
  Tier BackEnd;
  /// Run time against level 4, by kind of code.
  double Slowdowns[NumCodeKinds];
  /// The same for all code on a described machine.
  double MachineSlowdown;
};

const LevelInfo &levelInfo(Level L);

extern const char *const CleanupPasses;
extern const char *const CombiningPasses;
/// What level 3 runs in place of its own passes on vectorisable code. The
/// host's vectorisers follow.
extern const char *const LightLoopPasses;
/// From level 4, these precede the host's function simplification. Level 4's
/// own passes precede its vectoriser.
extern const char *const LoopNestPasses;
/// What the host still folds after its inliner and its last module passes, or
/// in its back end.
extern const char *const LateFoldingPasses;
/// Gives the function passes that follow the alias facts about globals.
extern const char *const RequireAliasFacts;

/// The level is kept in the IR, as an attribute, for the back end.
void recordLevel(llvm::Function &F, Level L);
std::optional<Level> recordedLevel(const llvm::Function &F);
/// Marks the instructions of \p F that have no mark yet, so that they keep
/// their level when one region is put back into another.
void recordRegionLevel(llvm::Function &F, Level L);
std::optional<Level> regionLevel(const llvm::Instruction &I);
/// Overrides the tier of \p F's level.
void recordTier(llvm::Function &F, Tier T);
Tier tierOf(const llvm::Function &F);
void forgetLevel(llvm::Function &F);

/// For a function whose frame may be larger than the host would make it.
/// -Werror must not fail for that.
void silenceFrameSizeWarning(llvm::Function &F);

} // namespace rbc

#endif
