// Finds the almost invariant values of a loop: those that stay the same for as
// long as it keeps to its frequent path.

#ifndef RBC_LIB_FREQUENTPATHLICM_ALMOSTINVARIANTS_H
#define RBC_LIB_FREQUENTPATHLICM_ALMOSTINVARIANTS_H

#include "rbc/FrequentPathLICM/FrequentPath.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Instructions.h"

namespace llvm {
class AAResults;
class OptimizationRemarkEmitter;
} // namespace llvm

namespace rbc {

/// What is known of one almost invariant instruction.
struct AlmostInvariant {
  enum Role {
    Computed, ///< Its operands and the memory that it reads are almost
              ///< invariant.
    Carried,  ///< A header phi that the path hands back unchanged.
    Copy,     ///< A phi, select or load that yields Source on the path.
    Divisor,  ///< A division, of which only the divisor is almost invariant.
  };

  Role Kind = Computed;
  /// For Carried, the phi itself.
  llvm::Value *Source = nullptr;
  /// A rare path may change it. Otherwise it is plainly invariant.
  bool Changes = false;
  /// It may run only where the original ran, or was bound to run, on the same
  /// inputs.
  bool MayTrap = false;
  /// The rare instructions that may write what it, or an input of it, reads.
  llvm::SmallSetVector<llvm::Instruction *, 2> Writers;
};

/// Each instruction comes after its inputs.
using AlmostInvariants = llvm::MapVector<llvm::Instruction *, AlmostInvariant>;

/// \p Reported has the function's missed remarks so far, so that none repeats.
AlmostInvariants findAlmostInvariants(const FrequentPath &Path,
                                      double LikelyProbability,
                                      llvm::AAResults &AA,
                                      llvm::OptimizationRemarkEmitter &ORE,
                                      llvm::StringSet<> &Reported);

/// The values that must be almost invariant for \p I to be.
llvm::SmallVector<llvm::Value *, 4> inputsOf(llvm::Instruction &I,
                                             const AlmostInvariant &S);

/// The chance that \p Select yields its true value; one half without weights.
double chanceOfTrue(const llvm::SelectInst &Select);

/// Is \p I a call such as `pow`, whose only effect is that it may set errno?
bool onlySetsErrno(const llvm::Instruction &I);

/// For remarks: the opcode, with the variable accessed or the function called.
std::string describe(llvm::Instruction &I);

/// Does \p I declare noalias scopes? They hold within one iteration only.
bool declaresScopes(const llvm::Instruction &I);

} // namespace rbc

#endif
