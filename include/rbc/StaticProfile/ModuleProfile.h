// How often does each function and block of a module run, and how sure is that?

#ifndef RBC_STATICPROFILE_MODULEPROFILE_H
#define RBC_STATICPROFILE_MODULEPROFILE_H

#include "rbc/StaticProfile/Frequencies.h"

namespace rbc {

enum class ProfileKind {
  None,
  FrontEnd,     ///< -fprofile-instr-use: each weight is its count plus 1.
  Instrumented, ///< -fprofile-use, or rbc's own counts: weights are exact.
  Sampled,      ///< -fprofile-sample-use.
};

/// What a function's counts rest on. Only Counted can show that code is cold.
enum class Evidence {
  Counted,   ///< The profile has a matching record.
  Sampled,   ///< A sample profile covers it; silence there is weak evidence.
  Derived,   ///< No record, but it is reached only from code with counts.
  Estimated, ///< No record, and unknown code may call it; or no profile at all.
};

/// A snapshot of a module's counts, from any kind of profile or from none.
class ModuleProfile {
public:
  explicit ModuleProfile(llvm::Module &M);

  ProfileKind kind() const;
  Evidence evidence(const llvm::Function &F) const;

  /// How often \p F is called in the whole run.
  double entryCount(const llvm::Function &F) const;
  /// How often \p BB runs in the whole run.
  double count(const llvm::BasicBlock &BB);
  /// Computed on first use, and valid until \p F's control flow changes.
  const Frequencies &frequencies(const llvm::Function &F);
  /// Whether counts show that no block of \p F ran. Solves nothing.
  bool neverRan(const llvm::Function &F) const;

  /// Blocks with at least this count make up \p Share (0 to 1) of the whole
  /// program's run: by the profile's summary, or else by this module's estimate.
  double countCovering(double Share);

  /// How much of the module the profile describes. Functions that a profile
  /// cannot describe, such as implicit constructors, count in neither.
  struct Match {
    unsigned Described = 0;
    unsigned Total = 0;
  };
  Match match() const;
};

} // namespace rbc

#endif
