// Linked into each program and shared library of a learning build. It takes the
// place of the start-up code of LLVM's profile runtime, which would always
// write a file. This writes one only under `rbc run`.
//
// It joins C programs too, so it may use only the C library.

#include "Runtime.h"
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
extern "C" {
int __llvm_profile_runtime;
void __llvm_profile_set_filename(const char *Pattern);
int __llvm_profile_write_file();
void __llvm_profile_reset_counters();
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

/// A copy, since some programs overwrite their environment.
static char Folder[PATH_MAX - 32];
static long long StartTime;

static long long cpuNanoseconds() {
  timespec Now = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Now);
  return Now.tv_sec * 1'000'000'000LL + Now.tv_nsec;
}

[[gnu::constructor(101)]] static void start() {
  const char *Path = secure_getenv(rbc::CountsVariable);
  if (!Path || strlen(Path) >= sizeof(Folder))
    return;
  strcpy(Folder, Path);
  StartTime = cpuNanoseconds();
  // What ran before a fork is the parent's to report.
  pthread_atfork(nullptr, nullptr, [] {
    __llvm_profile_reset_counters();
    StartTime = 0;
  });
}

[[gnu::destructor(101)]] static void finish() {
  if (!*Folder)
    return;
  long long Time = cpuNanoseconds() - StartTime;
  char Path[PATH_MAX];
  snprintf(Path, sizeof(Path), "%s/%s", Folder, rbc::TimesFile);
  // This fails in a process that has outlived the run.
  int Times = open(Path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (Times < 0)
    return;
  dprintf(Times, "%d %lld\n", getpid(), Time);
  close(Times);

  // With %m, all runs of one program or library add to one file, under a lock.
  snprintf(Path, sizeof(Path), "%s/%%m.profraw", Folder);
  __llvm_profile_set_filename(Path);
  __llvm_profile_write_file();
}
