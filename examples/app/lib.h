#include <stdio.h>

enum { longest = 32 };

struct tally {
  unsigned words, letters;
  unsigned of_length[longest + 1];
};

void count_words(FILE *file, struct tally *tally);
void print_lengths(const struct tally *tally);
