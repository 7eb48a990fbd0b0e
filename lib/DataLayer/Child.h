// A shell command whose standard input and output are pipes to this process.

#ifndef RBC_LIB_DATALAYER_CHILD_H
#define RBC_LIB_DATALAYER_CHILD_H

#include "Channel.h"
#include "llvm/Support/Error.h"
#include <sys/types.h>

namespace rbc::data {

class Child {
public:
  Child() = default;
  Child(const Child &) = delete;
  /// Kills the command, and what it started, unless it has exited.
  ~Child();

  llvm::Expected<Channel> start(const std::string &Command, double Timeout);

  /// Closes the pipes, and waits. Returns how the command ended, as in "exited
  /// with status 1": an empty string for success, and nothing if it still runs.
  std::optional<std::string> finish(double Timeout);

private:
  void closePipes();

  pid_t Process = 0;
  int ToChild[2] = {-1, -1}, FromChild[2] = {-1, -1};
};

} // namespace rbc::data

#endif
