// Counts the words of a file. The manual's commands are tried on this program.

#include "lib.h"

int main(int argc, char **argv) {
  FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
  if (!file) {
    fprintf(stderr, "usage: %s FILE [-v]\n", argv[0]);
    return 2;
  }
  struct tally tally = {0};
  count_words(file, &tally);
  printf("%u words, %u letters\n", tally.words, tally.letters);
  if (argc > 2)
    print_lengths(&tally);
  return fclose(file);
}
