// What a command line asks clang to do.

#ifndef RBC_TOOLS_RBC_JOB_H
#define RBC_TOOLS_RBC_JOB_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace rbc {

struct Job {
  /// \p Arguments are those after the compiler's name.
  static Job of(llvm::ArrayRef<const char *> Arguments);

  /// The last step that it runs.
  enum { Preprocess, Check, Compile, Link } Stop = Link;
  /// The C, C++ and Objective-C files, as they are named.
  std::vector<std::string> Sources;
  bool HasIR = false;
  /// Whether an input would reach the linker: any but a header.
  bool HasLinkInput = false;

  bool Optimizes = false;
  /// Whether it has an option that only the plugin knows.
  bool HasPluginOption = false;
  bool WritesDependencies = false;
  /// Whether it takes or uses a profile of the user's, or follows a plan.
  bool HasOwnProfile = false;
  bool UsesLTO = false, UsesLLD = false;
  /// Whether it makes ordinary code for this machine and its C library.
  bool IsHosted = true;

  bool links() const { return Stop == Link && HasLinkInput; }
};

/// Whether \p Program, a path or a name on the PATH, can load the plugin.
bool isOurClang(llvm::StringRef Program);

/// Whether \p Program is one that takes a compiler's command, as ccache does.
bool isCompilerWrapper(llvm::StringRef Program);

} // namespace rbc

#endif
