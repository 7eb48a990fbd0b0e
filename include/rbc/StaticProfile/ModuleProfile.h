// The execution counts of a module's functions and blocks, and their source.

#ifndef RBC_STATICPROFILE_MODULEPROFILE_H
#define RBC_STATICPROFILE_MODULEPROFILE_H

#include "rbc/StaticProfile/Frequencies.h"
#include "rbc/StaticProfile/ProfileFit.h"
#include "llvm/IR/ProfileSummary.h"
#include <memory>
#include <optional>

namespace rbc {

enum class ProfileKind {
  None,
  FrontEnd,     ///< -fprofile-instr-use: each weight is its count plus 1.
  Instrumented, ///< -fprofile-use, or rbc's own counts: weights are exact.
  Sampled,      ///< -fprofile-sample-use.
};

/// Where a function's counts come from. Only Counted can show that code is
/// cold.
enum class Evidence {
  Counted,   ///< The profile has a matching record.
  Sampled,   ///< A sample profile covers it, but may have missed it.
  Derived,   ///< No record, but it is reached only from code with counts.
  Estimated, ///< No record, and unknown code may call it; or no profile at all.
};

/// A snapshot of a module's counts, from any kind of profile or from none.
/// It is lazy, so ask about a function before you change it or its callers.
class ModuleProfile {
public:
  explicit ModuleProfile(llvm::Module &M);

  ProfileKind kind() const { return Kind; }
  Evidence evidence(const llvm::Function &F) const;

  /// How often \p F is called in the whole run.
  double entryCount(const llvm::Function &F) const;
  /// How often \p BB runs in the whole run.
  double count(const llvm::BasicBlock &BB);
  /// Computed on first use, and valid until \p F's control flow changes.
  const Frequencies &frequencies(const llvm::Function &F);
  /// Whether counts show that no block of \p F ran. Solves nothing.
  bool neverRan(const llvm::Function &F) const;

  /// How much of the module the profile describes. Functions that a profile
  /// cannot describe, such as implicit constructors, count in neither.
  struct Match {
    unsigned Described = 0;
    unsigned Total = 0;
  };
  Match match() const;
  /// The same by heat, for a profile that clang was given.
  ProfileFit fit() const { return ProfileFit::of(M); }

  /// Writes the inferred counts on those branches of a counted function that
  /// ran but have no weights, such as the `indirectbr` of a computed goto.
  /// Also repairs the weights that clang guessed wrong. Returns whether any
  /// changed.
  bool writeInferredWeights(llvm::Function &F);

private:
  struct Solved {
    Frequencies PerCall;
    double Calls; ///< For a function with a record: count = Calls * PerCall.
  };
  struct Derivation {
    double Calls = 0;
    bool HasUnknownCaller = false;
  };

  std::optional<double> recordedCalls(const llvm::Function &F) const;
  const Solved &solved(const llvm::Function &F) const;
  Solved solve(const llvm::Function &F) const;
  double callsToScaleBy(const llvm::Function &F) const;
  Derivation derivation(const llvm::Function &F) const;
  void deriveCalls() const;

  llvm::Module &M;
  std::unique_ptr<llvm::ProfileSummary> Summary;
  ProfileKind Kind;
  /// A profile in which nothing at all ran says nothing.
  bool IsBlank;

  mutable llvm::DenseMap<const llvm::Function *, std::unique_ptr<Solved>>
      Solutions;
  mutable llvm::DenseMap<const llvm::Function *, Derivation> Derivations;
};

} // namespace rbc

#endif
