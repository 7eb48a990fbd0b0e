// Loops of text processing, sorting and searching, whose branches follow the
// data. The optimiser has already made a select of each that can be one.
#include "kernel.h"

enum { Size = 1024 };
char text[Size + 1], copy[2 * Size];
int left[Size], right[Size], out[2 * Size], counts[16];
long total;

KERNEL(word_count)(const char *p) {
  int inside = 0;
  for (; *p; p++) {
    if (*p == ' ' || *p == '\n') {
      inside = 0;
      if (*p == '\n')
        counts[0]++;
    } else if (!inside) {
      inside = 1;
      counts[1]++;
    }
  }
}
KERNEL(escape)(const char *restrict p, char *restrict q) {
  for (; *p; p++) {
    if (*p == ' ' || *p == '"')
      *q++ = '\\';
    *q++ = *p;
  }
}
KERNEL(classify)(int n) {
  for (int i = 0; i < n; i++) {
    if (text[i] >= 'a')
      counts[2]++;
    else if (text[i] >= 'A')
      counts[3]++;
    else if (text[i] >= '0')
      counts[4] += text[i] - '0';
  }
}
KERNEL(run_lengths)(int n) {
  int runs = 0, length = 1;
  for (int i = 1; i < n; i++, length++)
    if ((left[i] ^ left[i - 1]) & 1) {
      out[runs++] = length;
      length = 0;
    }
  total += runs;
}
KERNEL(filter)(int n, int limit) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (left[i] < limit)
      out[kept++] = left[i];
  total += kept;
}
KERNEL(masked_sum)(int n) {
  for (int i = 0; i < n; i++)
    if (left[i] & 4)
      total += right[left[i]];
}
KERNEL(partition)(int *p, int n, int pivot) {
  for (int i = 0, low = 0; i < n; i++)
    if (p[i] < pivot) {
      int moved = p[low];
      p[low++] = p[i];
      p[i] = moved;
    }
}
KERNEL(bubble_pass)(int *p, int n) {
  for (int i = 1; i < n; i++)
    if (p[i - 1] > p[i]) {
      int moved = p[i];
      p[i] = p[i - 1];
      p[i - 1] = moved;
    }
}
KERNEL(intersect)(int n) {
  for (int i = 0, j = 0, found = 0; i < n && j < n;) {
    if (left[i] < right[j])
      i++;
    else if (left[i] > right[j])
      j++;
    else
      out[found++] = left[i++], j++;
  }
}
KERNEL(relax)(int n, int offset) {
  for (int i = 0; i < n; i++)
    if (left[i] + offset < right[i]) {
      right[i] = left[i] + offset;
      out[i] = offset;
    }
}

static void shuffle(void) {
  for (int i = 0; i < Size; i++)
    out[i] = draw(Size), left[i] = draw(Size), right[i] = draw(Size);
}
static void note(void) {
  for (int i = 0; i < Size; i++)
    total = (total * 3 + out[i] + right[i] + copy[i] + counts[i % 16]) % 1000003;
}

int main(int argc, char **argv) {
  static const char alphabet[] = "etaoinshrdlcum     \n\"ETAS0172";
  state = atoi(argv[1]);
  for (int run = 0, runs = atoi(argv[2]); run < runs; run++) {
    int n = Size - draw(32);
    for (int i = 0; i < Size; i++)
      text[i] = alphabet[draw(sizeof alphabet - 1)];
    shuffle();
    kernel_word_count(text + Size - n);
    kernel_escape(text + Size - n, copy);
    kernel_classify(n);
    kernel_partition(out, n, 300 + draw(400));
    kernel_bubble_pass(right, n);
    note();
    kernel_run_lengths(n);
    note();
    kernel_filter(n, 200 + draw(300));
    kernel_masked_sum(n);
    note();
    kernel_relax(n, draw(200));
    note();
    left[0] = right[0] = 0;
    for (int i = 1; i < Size; i++)
      left[i] = left[i - 1] + draw(5), right[i] = right[i - 1] + draw(5);
    kernel_intersect(n);
    note();
  }
  printf("%ld\n", total);
}
