// cmp [-l] FILE OTHER...: says where each other file first differs, or with -l
// everywhere.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reader {
  FILE *file;
  size_t next, size;
  unsigned char buffer[1 << 14];
};

static void start(struct reader *in, const char *name) {
  in->next = in->size = 0;
  if (!(in->file = fopen(name, "rb"))) {
    perror(name);
    exit(2);
  }
}

static int next_byte(struct reader *in) {
  if (in->next == in->size) {
    in->next = 0;
    if (!(in->size = fread(in->buffer, 1, sizeof in->buffer, in->file)))
      return EOF;
  }
  return in->buffer[in->next++];
}

static void compare(const char *one, const char *other, int lists) {
  static struct reader left, right;
  start(&left, one);
  start(&right, other);
  for (long byte = 1, line = 1;; ++byte) {
    int a = next_byte(&left), b = next_byte(&right);
    if (a == EOF || b == EOF) {
      if (a != b)
        printf("EOF on %s after byte %ld\n", a == EOF ? one : other, byte - 1);
      break;
    }
    if (a != b && lists) {
      printf("%8ld %3o %3o\n", byte, a, b);
    } else if (a != b) {
      printf("%s %s differ: byte %ld, line %ld\n", one, other, byte, line);
      break;
    }
    line += a == '\n';
  }
  fclose(left.file);
  fclose(right.file);
}

int main(int argc, char **argv) {
  int lists = argc > 1 && !strcmp(argv[1], "-l");
  if (argc < 3 + lists) {
    fputs("usage: cmp [-l] FILE OTHER...\n", stderr);
    return 2;
  }
  for (int i = 2 + lists; i < argc; ++i)
    compare(argv[1 + lists], argv[i], lists);
  return 0;
}
