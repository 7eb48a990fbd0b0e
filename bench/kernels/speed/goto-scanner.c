// A scanner as a generator would write it: states are labels, its loops have several
// entries, and a flag is tested again right after it was set.
#include <stdio.h>
#include <stdlib.h>

enum token { END, WORD, NUMBER, STRING, SYMBOL };

static int kind(char c) {
  switch (c) {
  case 'a' ... 'z': case '_': return WORD;
  case '0' ... '9': return NUMBER;
  case '"': return STRING;
  case 0: return END;
  default: return SYMBOL;
  }
}

static enum token scan(const char **cursor) {
  const char *p = *cursor;
  enum token found;
start:
  found = kind(*p++);
  if (p[-1] == ' ') goto start;
  if (found == WORD) goto letters;
  if (found == NUMBER) goto digits;
  if (found != STRING) goto done;
  while (*p++ != '"') {
  }
  goto done;
letters:
  if (kind(*p) == WORD) { p++; goto letters; }
  if (kind(*p) != NUMBER) goto done;
digits:
  if (kind(*p) == NUMBER) { p++; goto digits; }
  if (kind(*p) == WORD) { found = WORD; goto letters; }
done:
  *cursor = p;
  return found;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  char text[200];
  snprintf(text, sizeof text, "let x2y = max(%d, row_count) + 31415; say \"hello there\""
           " if utf8_length > 4096 then 0x7f else total_9 * (a + b)", argc > 5);
  unsigned sum = 0;
  for (int r = 0; r < rounds * 4400; r++) {
    const char *cursor = text;
    for (enum token t; (t = scan(&cursor)) != END;)
      sum = sum * 5 + t;
  }
  printf("%u\n", sum);
}
