/* Paths are matched against the prefix that the last directive named. */
#include "kernel.h"

static char lines[N][32];

NOINLINE int count_matches(char (*line)[32], int n) {
  const char *prefix = "/";
  int matches = 0;
  for (int i = 0; i < n; i++) {
    if (line[i][0] == '@')
      prefix = line[i] + 1;
    else
      matches += strncmp(line[i], prefix, strlen(prefix)) == 0;
  }
  return matches;
}

static void make_input(void) {
  for (int i = 0; i < N; i++)
    if (below(300))
      sprintf(lines[i], "/api/v%u/items/%u", below(4), below(100000));
    else
      sprintf(lines[i], "@/api/v%u/", below(4));
}

static uint64_t work(unsigned round) {
  return count_matches(lines + round % 7, N - 7);
}
