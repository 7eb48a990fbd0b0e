#include "lib.h"

static int is_letter(int c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }

void count_words(FILE *file, struct tally *tally) {
  unsigned length = 0;
  int c;
  do {
    c = getc(file);
    if (is_letter(c)) {
      ++length;
    } else if (length) {
      ++tally->words;
      tally->letters += length;
      ++tally->of_length[length < longest ? length : longest];
      length = 0;
    }
  } while (c != EOF);
}

// Training without -v never runs this.
void print_lengths(const struct tally *tally) {
  for (unsigned length = 1; length <= longest; ++length)
    if (tally->of_length[length])
      printf("%2u: %5.1f%%\n", length,
             100.0 * tally->of_length[length] / tally->words);
}
