// LLVM's ExecuteNoWait can redirect only to files, so this uses POSIX.

#include "Child.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace rbc::data;

static void closeEnd(int &End) {
  if (End >= 0)
    close(std::exchange(End, -1));
}

void Child::closePipes() {
  for (int *End : {ToChild, ToChild + 1, FromChild, FromChild + 1})
    closeEnd(*End);
}

Child::~Child() {
  if (Process) {
    kill(-Process, SIGKILL);
    waitpid(Process, nullptr, 0);
  }
  closePipes();
}

Expected<Channel> Child::start(const std::string &Command, double Timeout) {
  if (pipe2(ToChild, O_CLOEXEC) || pipe2(FromChild, O_CLOEXEC))
    return errorCodeToError(errnoAsErrorCode());
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, ToChild[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, FromChild[1], STDOUT_FILENO);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  const char *Arguments[] = {"sh", "-c", Command.c_str(), nullptr};
  int Problem = posix_spawn(&Process, "/bin/sh", &Actions, &Attributes,
                            const_cast<char **>(Arguments), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Problem) {
    Process = 0;
    return errorCodeToError({Problem, std::generic_category()});
  }
  // The child's end of its input stays open here too, so that a write after its
  // death raises no SIGPIPE in the host.
  closeEnd(FromChild[1]);
  fcntl(ToChild[1], F_SETFL, O_NONBLOCK);
  return Channel(FromChild[0], ToChild[1], Timeout);
}

std::optional<std::string> Child::finish(double Timeout) {
  closePipes();
  int Status = 0;
  for (double Waited = 0; !waitpid(Process, &Status, WNOHANG);) {
    if (Waited > Timeout)
      return std::nullopt;
    double Nap = std::clamp(Waited / 8, 1e-4, 0.05);
    std::this_thread::sleep_for(std::chrono::duration<double>(Nap));
    Waited += Nap;
  }
  Process = 0;
  if (WIFSIGNALED(Status))
    return std::string("died of a signal (") + strsignal(WTERMSIG(Status)) +
           ")";
  if (WEXITSTATUS(Status))
    return "exited with status " + std::to_string(WEXITSTATUS(Status));
  return "";
}
