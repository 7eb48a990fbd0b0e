// Ends a program after 40 ms of CPU. One Csmith program in ten never stops, and a
// resource limit cannot go under a second.
#include <sys/time.h>

__attribute__((constructor)) static void limitTime(void) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = 40000}, 0);
}
