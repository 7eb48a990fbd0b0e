// sort [-fnru] FILE: sorts the words of a file by quicksort.

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int folds, numeric, reverses;

static int compare(const char *a, const char *b) {
  int order;
  if (numeric) {
    double x = atof(a), y = atof(b);
    order = (x > y) - (x < y);
  } else if (folds) {
    for (; *a && tolower(*a) == tolower(*b); ++a)
      ++b;
    order = tolower(*a) - tolower(*b);
  } else {
    for (; *a && *a == *b; ++a)
      ++b;
    order = *a - *b;
  }
  return reverses ? -order : order;
}

static void insertion_sort(char **words, long count) {
  for (long i = 1; i < count; ++i) {
    char *word = words[i];
    long j = i;
    for (; j > 0 && compare(words[j - 1], word) > 0; --j)
      words[j] = words[j - 1];
    words[j] = word;
  }
}

static void quicksort(char **words, long count) {
  while (count > 12) {
    char *pivot = words[count / 2];
    long low = 0, high = count - 1;
    while (low <= high) {
      while (compare(words[low], pivot) < 0)
        ++low;
      while (compare(words[high], pivot) > 0)
        --high;
      if (low <= high) {
        char *word = words[low];
        words[low++] = words[high];
        words[high--] = word;
      }
    }
    quicksort(words, high + 1);
    words += low;
    count -= low;
  }
  insertion_sort(words, count);
}

static void *checked(void *result, const char *what) {
  if (!result) {
    perror(what);
    exit(2);
  }
  return result;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: sort [-fnru] FILE\n", stderr);
    return 2;
  }
  const char *flags = argc > 2 ? argv[1] : "";
  folds = !!strchr(flags, 'f');
  numeric = !!strchr(flags, 'n');
  reverses = !!strchr(flags, 'r');
  int unique = !!strchr(flags, 'u');

  FILE *file = checked(fopen(argv[argc - 1], "rb"), argv[argc - 1]);
  fseek(file, 0, SEEK_END);
  long size = ftell(file), count = 0;
  rewind(file);
  char *text = checked(calloc(size + 1, 1), "sort");
  char **words = checked(malloc((size / 2 + 1) * sizeof *words), "sort");
  size = fread(text, 1, size, file);
  for (long i = 0; i < size; ++i)
    if (text[i] <= ' ')
      text[i] = 0;
    else if (i == 0 || !text[i - 1])
      words[count++] = text + i;

  quicksort(words, count);
  for (long i = 0; i < count; ++i)
    if (!unique || i == 0 || compare(words[i - 1], words[i]))
      puts(words[i]);
  return 0;
}
