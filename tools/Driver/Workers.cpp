#include "Workers.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc;

/// The status of a worker whose result is the text of an error.
static constexpr int ReturnedError = 3;

static double secondsOf(const rusage &Usage) {
  return Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec +
         1e-6 * (Usage.ru_utime.tv_usec + Usage.ru_stime.tv_usec);
}

double rbc::totalCPUSeconds() {
  rusage Own, Children;
  getrusage(RUSAGE_SELF, &Own);
  getrusage(RUSAGE_CHILDREN, &Children);
  return secondsOf(Own) + secondsOf(Children);
}

[[noreturn]] static void work(const Job &J, int ResultFile, pid_t Tool) {
  // An interrupt may reach only the tool, and may have done so already.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != Tool)
    _exit(1);
  std::string Result;
  raw_string_ostream OS(Result);
  Error E = J.Work(OS);
  bool Failed = bool(E);
  if (Failed)
    Result = toString(std::move(E));
  raw_fd_ostream(ResultFile, /*shouldClose=*/true) << Result;
  outs().flush();
  _exit(Failed ? ReturnedError : 0);
}

namespace {

class Pool {
public:
  explicit Pool(WorkerLimits Limits) : Limits(Limits) {}

  size_t size() const { return Running.size(); }
  bool hasRoomFor(const Job &J) const {
    return Running.empty() ||
           (size() < Limits.Processes && Bytes + J.Bytes <= Limits.Bytes);
  }
  Error start(const Job &J);
  Error awaitOne();

private:
  struct Worker {
    const Job *Task;
    /// Has no name, so an interrupt leaves nothing behind.
    int ResultFile;
  };

  WorkerLimits Limits;
  std::map<pid_t, Worker> Running;
  uint64_t Bytes = 0;
};

} // namespace

Error Pool::start(const Job &J) {
  if (J.WillStart)
    J.WillStart();
  int ResultFile = memfd_create("result", MFD_CLOEXEC);
  pid_t Tool = getpid(), Child = ResultFile < 0 ? -1 : fork();
  if (Child < 0)
    return createFileError(J.Name, errnoAsErrorCode());
  if (Child == 0)
    work(J, ResultFile, Tool);
  Running[Child] = {&J, ResultFile};
  Bytes += J.Bytes;
  return Error::success();
}

Error Pool::awaitOne() {
  int Status;
  rusage Usage;
  pid_t Child = sys::RetryAfterSignal(-1, wait4, -1, &Status, 0, &Usage);
  if (Child < 0) {
    Running.clear();
    return errorCodeToError(errnoAsErrorCode());
  }
  // A shell's exec may have left this process with other children.
  auto Found = Running.extract(Child);
  if (!Found)
    return Error::success();
  auto [J, ResultFile] = Found.mapped();
  Bytes -= J->Bytes;
  auto Result = MemoryBuffer::getOpenFile(ResultFile, J->Name, /*FileSize=*/-1);
  close(ResultFile);

  if (!Result)
    return createFileError(J->Name, Result.getError());
  if (WIFSIGNALED(Status))
    return createFileError(
        J->Name, createStringError(Twine(strsignal(WTERMSIG(Status)))));
  if (WEXITSTATUS(Status) == ReturnedError)
    return createStringError((*Result)->getBuffer());
  // Any other status follows a fatal error, which the worker has printed.
  if (WEXITSTATUS(Status))
    return createStringError("");
  return J->DidFinish((*Result)->getBuffer(), secondsOf(Usage));
}

Error rbc::runJobs(ArrayRef<Job> Jobs, WorkerLimits Limits,
                   StringRef Activity) {
  // The cursor stays at the line's start, where a message can overwrite it.
  auto Show = [OnTerminal = errs().is_displayed()](const Twine &Line) {
    if (OnTerminal)
      errs() << Line << "\033[K\r";
  };
  Pool Workers(Limits);
  Error Failures = Error::success();
  for (size_t Next = 0; (!Failures && Next < Jobs.size()) || Workers.size();) {
    Show(Activity + " " + Twine(Next - Workers.size()) + "/" +
         Twine(Jobs.size()));
    bool Starts =
        !Failures && Next < Jobs.size() && Workers.hasRoomFor(Jobs[Next]);
    Failures =
        joinErrors(std::move(Failures),
                   Starts ? Workers.start(Jobs[Next++]) : Workers.awaitOne());
  }
  Show("");
  return Failures;
}
