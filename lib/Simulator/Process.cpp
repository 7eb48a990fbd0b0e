// The program's exit handlers are kept here and not in the C library. They are
// simulated code, which must run before the simulator's own destructors do.

#include "Process.h"
#include "AddressSpace.h"
#include "rbc/Simulator/Heap.h"
#include "rbc/Simulator/Simulator.h"
#include "llvm/ADT/StringSwitch.h"
#include <csignal>
#include <cstdio>
#include <functional>
#include <ucontext.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc::machine;

namespace {

using Handlers = std::vector<std::function<void(int Status)>>;

struct RunningProgram {
  function_ref<int()> Main;
  pid_t Id = getpid();
  ucontext_t Simulator = {};
  Handlers AtThreadExit = {}, AtExit = {}, AtQuickExit = {};
  std::optional<int> Status = {};
  std::string Failure = {};
};

} // namespace

/// The library's functions have no parameter to pass it in.
static RunningProgram *Running;

void process::stop() {
  // A forked child has nothing to report.
  if (getpid() != Running->Id)
    _exit(Running->Status.value_or(EXIT_FAILURE));
  setcontext(&Running->Simulator);
  abort();
}

void process::fail(const Twine &Why) {
  heap::Scope Own(heap::Scope::Simulator);
  Running->Failure = Why.str();
  stop();
}

static int add(Handlers &List, Handlers::value_type Handler) {
  List.push_back(std::move(Handler));
  return 0;
}

static void runHandlers(Handlers &List, int Status) {
  while (!List.empty()) {
    Handlers::value_type Handler = std::move(List.back());
    List.pop_back();
    Handler(Status);
  }
}

[[noreturn]] static void exitAtOnce(int Status) {
  Running->Status = Status;
  process::stop();
}

[[noreturn]] static void exitQuickly(int Status) {
  runHandlers(Running->AtQuickExit, Status);
  exitAtOnce(Status);
}

[[noreturn]] static void exitNormally(int Status) {
  runHandlers(Running->AtThreadExit, Status);
  runHandlers(Running->AtExit, Status);
  fflush(nullptr);
  exitAtOnce(Status);
}

int process::atExit(void (*Handler)()) {
  return add(Running->AtExit, [=](int) { Handler(); });
}
static int atQuickExit(void (*Handler)()) {
  return add(Running->AtQuickExit, [=](int) { Handler(); });
}
static int onExit(void (*Handler)(int, void *), void *Data) {
  return add(Running->AtExit, [=](int Status) { Handler(Status, Data); });
}
static int destroyAtExit(void (*Destroy)(void *), void *Object, void *) {
  return add(Running->AtExit, [=](int) { Destroy(Object); });
}
static int destroyAtThreadExit(void (*Destroy)(void *), void *Object, void *) {
  return add(Running->AtThreadExit, [=](int) { Destroy(Object); });
}

/// Says that the program crashed, and raises the signal again.
static void reportSignal(int Signal) {
  for (const char *Text :
       {"rbc-sim: the program died: ", sigdescr_np(Signal), "\n"})
    if (write(STDERR_FILENO, Text, strlen(Text)) < 0)
      break;
  raise(Signal);
}

static void catchFaults() {
  static char SignalStack[1 << 16];
  stack_t Stack = {SignalStack, 0, sizeof SignalStack};
  sigaltstack(&Stack, nullptr);
  struct sigaction Action = {};
  Action.sa_handler = reportSignal;
  Action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    sigaction(Signal, &Action, nullptr);
}

Expected<std::optional<int>> process::run(function_ref<int()> Main) {
  catchFaults();
  // For a library function that exits by itself, as err() does.
  on_exit(
      [](int Status, void *) {
        if (Running && heap::isActive())
          exitNormally(Status);
      },
      nullptr);

  RunningProgram Program{Main};
  ucontext_t Context;
  getcontext(&Context);
  Context.uc_stack = {space::at(space::HostStack), 0,
                      space::HostStackTop - space::HostStack};
  makecontext(&Context, [] { exitNormally(Running->Main()); }, 0);
  Running = &Program;
  {
    errno = 0;
    heap::Scope InProgram(heap::Scope::Program);
    swapcontext(&Program.Simulator, &Context);
  }
  Running = nullptr;
  if (!Program.Failure.empty())
    return createStringError(Program.Failure);
  return Program.Status;
}

/// The timing model sees the call, so there is nothing left to do.
static void marker() {}

uint64_t process::replacementFor(StringRef Symbol) {
  auto Of = [](auto *Function) { return reinterpret_cast<uint64_t>(Function); };
  return StringSwitch<uint64_t>(Symbol)
      .Case("exit", Of(exitNormally))
      .Case("quick_exit", Of(exitQuickly))
      .Cases({"_exit", "_Exit"}, Of(exitAtOnce))
      .Case("atexit", Of(atExit))
      .Case("at_quick_exit", Of(atQuickExit))
      .Case("on_exit", Of(onExit))
      .Case("__cxa_atexit", Of(destroyAtExit))
      .Case("__cxa_thread_atexit", Of(destroyAtThreadExit))
      .Case("__dso_handle", space::Zeros)
      .Cases({"mmap", "mmap64"}, Of(space::mapMemory))
      .Case("munmap", Of(space::unmapMemory))
      .Case("mprotect", Of(space::protectMemory))
      .Case("mremap", Of(space::remapMemory))
      .Cases({StartMarker, StopMarker}, Of(marker))
      .Default(0);
}

const char *process::whyUnsupported(StringRef Symbol) {
  constexpr const char *Threads = "the machine runs one thread";
  return StringSwitch<const char *>(Symbol)
      .Cases({"pthread_create", "thrd_create", "clone", "__kmpc_fork_call"},
             Threads)
      .StartsWith("_ZNSt6thread15_M_start_thread", Threads)
      .Cases({"makecontext", "swapcontext", "vfork"},
             "the machine has one stack")
      .Cases({"setitimer", "timer_create"},
             "a signal must not interrupt simulated code")
      .Default(nullptr);
}
