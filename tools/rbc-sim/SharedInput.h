// Lets several runs of a program each read the whole standard input.

#ifndef RBC_TOOLS_RBC_SIM_SHAREDINPUT_H
#define RBC_TOOLS_RBC_SIM_SHAREDINPUT_H

#include "llvm/Support/Error.h"

namespace rbc::machine {

/// A pipe is read only as far as some run asks, since it may never end.
class SharedInput {
public:
  /// Call this before starting the processes that will share the input.
  llvm::Error prepare();
  /// Gives this process its own standard input, from the start. A terminal
  /// cannot be shared, so only a run that \p OwnsTerminal gets that.
  llvm::Error attach(bool OwnsTerminal = false) const;

private:
  bool IsShared = false;
  /// What has been read from a pipe so far; -1 for a file or a device.
  int Spool = -1;
};

} // namespace rbc::machine

#endif
