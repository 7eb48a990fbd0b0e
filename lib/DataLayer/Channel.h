// Lines of text on a pair of file descriptors, within limits of size and time.

#ifndef RBC_LIB_DATALAYER_CHANNEL_H
#define RBC_LIB_DATALAYER_CHANNEL_H

#include "llvm/ADT/StringRef.h"
#include <chrono>
#include <optional>

namespace rbc::data {

constexpr unsigned MaxRequestMebibytes = 1;

class Channel {
public:
  enum class Status { Done, TooLong, Closed, TimedOut };

  /// With \p Timeout, which is in seconds for a line, \p Out must not block.
  Channel(int In, int Out, std::optional<double> Timeout = std::nullopt)
      : In(In), Out(Out), Timeout(Timeout) {}

  /// \p Line is valid until the next call. A line that is too long is reported
  /// as soon as it is, and the next call passes over the rest of it.
  Status read(llvm::StringRef &Line);
  Status write(llvm::StringRef Text);

private:
  using Clock = std::chrono::steady_clock;

  Status await(bool ToWrite, Clock::time_point Since) const;

  int In, Out;
  std::optional<double> Timeout;
  std::string Buffer;
  /// Where in it the next line starts.
  size_t Next = 0;
  bool IsSkipping = false;
};

} // namespace rbc::data

#endif
