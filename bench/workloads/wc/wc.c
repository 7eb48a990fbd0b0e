// wc [-lwcL] FILE...: counts lines, words, bytes and the longest line.

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES, WORDS, BYTES, LONGEST, FIELDS };
static const char letters[] = "lwcL";

static void count(FILE *file, long counts[FIELDS]) {
  static unsigned char buffer[1 << 14];
  long column = 0;
  int in_word = 0;
  for (size_t size; (size = fread(buffer, 1, sizeof buffer, file));) {
    counts[BYTES] += size;
    for (size_t i = 0; i < size; ++i) {
      int c = buffer[i], blank = c == ' ' || (c >= '\t' && c <= '\r');
      counts[WORDS] += !blank && !in_word;
      in_word = !blank;
      if (c != '\n') {
        column += c == '\t' ? 8 - column % 8 : 1;
        continue;
      }
      ++counts[LINES];
      if (column > counts[LONGEST])
        counts[LONGEST] = column;
      column = 0;
    }
  }
}

static void show(const long counts[FIELDS], unsigned wanted, const char *name) {
  for (int field = 0; field < FIELDS; ++field)
    if (wanted >> field & 1)
      printf("%9ld ", counts[field]);
  puts(name);
}

int main(int argc, char **argv) {
  unsigned wanted = 0;
  int first = 1;
  for (; first < argc && argv[first][0] == '-'; ++first)
    for (const char *flag = argv[first] + 1; *flag; ++flag) {
      const char *known = strchr(letters, *flag);
      if (!known) {
        fprintf(stderr, "wc: unknown option -%c\n", isprint(*flag) ? *flag : '?');
        return 2;
      }
      wanted |= 1u << (known - letters);
    }
  if (!wanted)
    wanted = 1 << LINES | 1 << WORDS | 1 << BYTES;

  long total[FIELDS] = {0};
  for (int i = first; i < argc; ++i) {
    FILE *file = fopen(argv[i], "rb");
    if (!file) {
      perror(argv[i]);
      return 1;
    }
    long counts[FIELDS] = {0};
    count(file, counts);
    fclose(file);
    show(counts, wanted, argv[i]);
    for (int field = 0; field < LONGEST; ++field)
      total[field] += counts[field];
    if (counts[LONGEST] > total[LONGEST])
      total[LONGEST] = counts[LONGEST];
  }
  if (argc - first > 1)
    show(total, wanted, "total");
  return 0;
}
