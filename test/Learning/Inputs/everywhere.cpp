// Calls one function in a thread, one in a forked process, and one in a library.

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" unsigned hash(unsigned rounds, int mixes), idle(unsigned value);

int main(int, char **argv) {
  if (fork() == 0) {
    for (unsigned i = 1; i < 10000; ++i)
      idle(i);
    exit(0);
  }
  wait(nullptr);

  pthread_t thread;
  pthread_create(
      &thread, nullptr, [](void *) -> void * { return hash(1000, 0), nullptr; }, nullptr);
  pthread_join(thread, nullptr);

  void *library = dlopen(argv[1], RTLD_NOW);
  reinterpret_cast<unsigned (*)(unsigned)>(dlsym(library, "sort"))(1000);
  return dlclose(library);
}
