#include "SharedInput.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc::machine;

static Error inputError() {
  return createFileError("the standard input", errnoAsErrorCode());
}

Error SharedInput::prepare() {
  if (std::exchange(IsShared, true))
    return Error::success();
  sys::fs::file_status Input;
  if (sys::fs::status(STDIN_FILENO, Input) ||
      (Input.type() != sys::fs::file_type::fifo_file &&
       Input.type() != sys::fs::file_type::socket_file))
    return Error::success();
  Spool = memfd_create("input", MFD_CLOEXEC);
  return Spool < 0 ? inputError() : Error::success();
}

/// Copies \p Spool to \p Pipe until either ends. Whichever process first gets
/// to the end of the spool extends it from the standard input.
[[noreturn]] static void emitPhiCopy(int Spool, int Pipe) {
  std::signal(SIGPIPE, SIG_DFL);
  char Chunk[1 << 16];
  for (off_t Offset = 0;;) {
    if (lockf(Spool, F_LOCK, 0))
      _exit(1);
    ssize_t Count = pread(Spool, Chunk, sizeof Chunk, Offset);
    if (Count == 0) {
      pollfd Ends[] = {{STDIN_FILENO, POLLIN, 0}, {Pipe, 0, 0}};
      if (poll(Ends, 2, -1) < 0 || Ends[1].revents)
        _exit(0);
      Count = read(STDIN_FILENO, Chunk, sizeof Chunk);
      if (Count > 0 && pwrite(Spool, Chunk, Count, Offset) != Count)
        _exit(1);
    }
    if (lockf(Spool, F_ULOCK, 0) || Count <= 0 ||
        write(Pipe, Chunk, Count) != Count)
      _exit(0);
    Offset += Count;
  }
}

/// The end of a pipe that a new process fills; or -1.
static int startFeeder(int Spool) {
  int Ends[2];
  if (pipe(Ends))
    return -1;
  // It is a grandchild, so that the program does not find it when it waits.
  pid_t Child = fork();
  if (Child == 0) {
    for (int File : {Ends[0], STDOUT_FILENO, STDERR_FILENO})
      close(File);
    if (pid_t Feeder = fork())
      _exit(Feeder < 0);
    emitPhiCopy(Spool, Ends[1]);
  }
  close(Ends[1]);
  int Status;
  return Child < 0 || waitpid(Child, &Status, 0) < 0 || Status ? -1 : Ends[0];
}

Error SharedInput::attach(bool OwnsTerminal) const {
  bool IsTerminal = isatty(STDIN_FILENO);
  if (!IsShared || (IsTerminal && OwnsTerminal))
    return Error::success();
  // A file that is opened anew has a position of its own.
  int Own = Spool >= 0
                ? startFeeder(Spool)
                : open(IsTerminal ? "/dev/null" : "/proc/self/fd/0", O_RDONLY);
  if (Own < 0)
    return inputError();
  if (off_t Start = lseek(STDIN_FILENO, 0, SEEK_CUR); Start > 0)
    lseek(Own, Start, SEEK_SET);
  dup2(Own, STDIN_FILENO);
  close(Own);
  return Error::success();
}
