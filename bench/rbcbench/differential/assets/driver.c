// Runs the idioms of a generated program.
// With the argument `train` the stack is not limited; with `skip` no idiom runs.
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

extern volatile int input, sink;
extern int shared, failed_line, result;
extern void (*__start_idioms[])(int), (*__stop_idioms[])(int);

const int outside_setting = 3;
int outside(int x) { return x; }
int outside_const(int x) { return x; }
int outside_pure(void) { return shared; }
int *outside_pointer(void) { return &shared; }
long outside_jump(long (*next)(int, long), int x, long n) { return next(x, n); }

// Stands in for the absent symbols that stock's object needs too.
long present(void) { return 0; }

int main(int argc, char **argv) {
  if (argc == 1)
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 18, 1 << 18});
  else
    for (int i = 0; i < 100000; ++i)
      sink = i;
  if (argc == 1 || strcmp(argv[1], "skip") != 0)
    for (void (**idiom)(int) = __start_idioms; idiom != __stop_idioms; ++idiom)
      (*idiom)(input);
  printf("result %d, failed line %d\n", result, failed_line);
  return failed_line != 0;
}
