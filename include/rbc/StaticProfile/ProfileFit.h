// Measures how much of a profile no longer matches, because functions changed.

#ifndef RBC_STATICPROFILE_PROFILEFIT_H
#define RBC_STATICPROFILE_PROFILEFIT_H

#include <string>

namespace llvm {
class IndexedInstrProfReader;
class Module;
} // namespace llvm

namespace rbc {

struct ProfileFit {
  /// Compares \p M, which has been given the counts that match, with the
  /// records of \p Profile.
  static ProfileFit of(const llvm::Module &M,
                       llvm::IndexedInstrProfReader &Profile);
  /// The same for the profile that clang's command line names, if any.
  static ProfileFit of(const llvm::Module &M);

  /// Empty unless enough is lost for the user to care.
  std::string complaint() const;

  /// The share of all counts that is in records for earlier versions of the
  /// module's functions, their number, and the one with the most.
  double StaleShare = 0;
  unsigned NumStale = 0;
  std::string HottestStale;
  /// Whether the module is a program of which the profile knows no function.
  bool IsOfAnotherProgram = false;
};

} // namespace rbc

#endif
