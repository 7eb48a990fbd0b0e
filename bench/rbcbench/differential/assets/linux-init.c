// The first process of a kernel under test: it forks, maps memory and uses a pipe.
// When it ends the kernel panics, which stops QEMU.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

int main(void) {
  enum { Bytes = 16 << 20 };
  int ends[2], status = -1;
  char *memory =
      mmap(0, Bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || pipe(ends))
    return 1;
  memset(memory, 1, Bytes);
  if (fork() == 0) {
    memset(memory, 2, Bytes);
    _exit(write(ends[1], memory + Bytes - 1, 1) != 1);
  }
  char received = 0;
  if (read(ends[0], &received, 1) == 1 && wait(&status) > 0 && status == 0 &&
      received == 2 && memory[Bytes - 1] == 1)
    printf("\nPASS: boot\n");
  fflush(stdout);
  return tcdrain(STDOUT_FILENO);
}
