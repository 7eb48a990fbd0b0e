#include "Channel.h"
#include <cerrno>
#include <poll.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc::data;

static constexpr size_t MaxRequestBytes = size_t(MaxRequestMebibytes) << 20;

Channel::Status Channel::await(bool ToWrite, Clock::time_point Since) const {
  constexpr double LongestWait = 60;
  while (true) {
    double Left = LongestWait;
    if (Timeout)
      Left = *Timeout -
             std::chrono::duration<double>(Clock::now() - Since).count();
    if (Left <= 0)
      return Status::TimedOut;
    // A peer that has hung up will never make room.
    pollfd Ends[] = {{In, short(ToWrite ? 0 : POLLIN), 0}, {Out, POLLOUT, 0}};
    if (poll(Ends, 1 + ToWrite, 1 + int(1000 * std::min(Left, LongestWait))) >
        0)
      return ToWrite && !Ends[1].revents ? Status::Closed : Status::Done;
  }
}

Channel::Status Channel::read(StringRef &Line) {
  Clock::time_point Since = Timeout ? Clock::now() : Clock::time_point();
  size_t Searched = Next;
  while (true) {
    if (size_t End = Buffer.find('\n', Searched); End != std::string::npos) {
      Line = StringRef(Buffer).slice(std::exchange(Next, End + 1), End);
      Searched = Next;
      // Blank lines are passed over here, so that they do not restart the
      // clock.
      if (std::exchange(IsSkipping, false) || Line.trim().empty())
        continue;
      return Line.size() > MaxRequestBytes ? Status::TooLong : Status::Done;
    }
    Buffer.erase(0, std::exchange(Next, 0));
    if (IsSkipping || Buffer.size() > MaxRequestBytes) {
      Buffer.clear();
      if (!std::exchange(IsSkipping, true))
        return Status::TooLong;
    }
    Searched = Buffer.size();

    if (Timeout && await(/*ToWrite=*/false, Since) == Status::TimedOut)
      return Status::TimedOut;
    char Chunk[1 << 16];
    ssize_t Count = ::read(In, Chunk, sizeof(Chunk));
    if (Count > 0)
      Buffer.append(Chunk, Count);
    else if (Count < 0 && errno == EAGAIN)
      await(/*ToWrite=*/false, Since);
    else if (Count < 0 && errno == EINTR)
      continue;
    else if (Buffer.empty())
      return Status::Closed;
    else
      Buffer += '\n';
  }
}

Channel::Status Channel::write(StringRef Text) {
  Clock::time_point Since = Timeout ? Clock::now() : Clock::time_point();
  while (!Text.empty()) {
    ssize_t Count = ::write(Out, Text.data(), Text.size());
    if (Count >= 0)
      Text = Text.drop_front(Count);
    else if (errno != EAGAIN && errno != EINTR)
      return Status::Closed;
    else if (Status S = await(/*ToWrite=*/true, Since); S != Status::Done)
      return S;
  }
  return Status::Done;
}
