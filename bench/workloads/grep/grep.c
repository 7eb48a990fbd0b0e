// grep [-cvn] PATTERN FILE...: a pattern has ^ $ . [sets] * and ?. It runs as an
// automaton with one bit for each position.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
  uint64_t accepts[256], repeats, optional, final;
  int at_start, at_end;
} pattern;

static void refuse(const char *why) {
  fprintf(stderr, "grep: %s\n", why);
  exit(2);
}

static const unsigned char *parse_set(const unsigned char *text, uint64_t bit) {
  int negated = *text == '^';
  for (text += negated; *text != ']'; ++text) {
    int low = *text;
    if (!low)
      refuse("a set has no end");
    if (text[1] == '-' && text[2] && text[2] != ']')
      text += 2;
    for (int c = low; c <= *text; ++c)
      pattern.accepts[c] |= bit;
  }
  for (int c = 0; negated && c < 256; ++c)
    pattern.accepts[c] ^= bit;
  return text + 1;
}

static void parse(const unsigned char *text) {
  uint64_t bit = 1;
  for (text += pattern.at_start = *text == '^'; *text; bit <<= 1) {
    int first = *text++;
    if (bit >> 63)
      refuse("the pattern is too long");
    if ((pattern.at_end = first == '$' && !*text))
      break;
    if (first == '[')
      text = parse_set(text, bit);
    else if (first == '.')
      for (int c = 0; c < 256; ++c)
        pattern.accepts[c] |= bit;
    else
      pattern.accepts[first == '\\' && *text ? *text++ : first] |= bit;
    if (*text == '*' || *text == '?') {
      pattern.optional |= bit;
      pattern.repeats |= *text++ == '*' ? bit : 0;
    }
  }
  pattern.final = bit;
}

static uint64_t skip_optional(uint64_t states) {
  for (uint64_t more; (more = (states & pattern.optional) << 1 & ~states);)
    states |= more;
  return states;
}

static int matches(const unsigned char *line) {
  uint64_t states = skip_optional(1);
  for (; *line && *line != '\n'; ++line) {
    if (states & pattern.final && !pattern.at_end)
      return 1;
    uint64_t taken = states & pattern.accepts[*line];
    states = skip_optional(taken << 1 | (taken & pattern.repeats) | !pattern.at_start);
  }
  return (states & pattern.final) != 0;
}

int main(int argc, char **argv) {
  const char *flags = argc > 1 && argv[1][0] == '-' ? (--argc, *++argv) : "";
  int counts = !!strchr(flags, 'c'), inverts = !!strchr(flags, 'v');
  if (argc < 3)
    refuse("usage: grep [-cvn] PATTERN FILE...");
  parse((const unsigned char *)argv[1]);
  for (int i = 2; i < argc; ++i) {
    FILE *file = fopen(argv[i], "r");
    if (!file)
      refuse("cannot open a file");
    char line[4096];
    long found = 0;
    for (long number = 1; fgets(line, sizeof line, file); ++number) {
      if (matches((unsigned char *)line) == inverts)
        continue;
      ++found;
      if (!counts && strchr(flags, 'n'))
        printf("%ld:", number);
      if (!counts)
        fputs(line, stdout);
    }
    if (counts)
      printf("%s:%ld\n", argv[i], found);
    fclose(file);
  }
  return 0;
}
