// Counts repeat exactly, though the program hashes pointers and reads the
// library's own data, and the host places those anywhere.
// UNSUPPORTED: sanitized
// RUN: %bitcode %s -o %t.bc
// DEFINE: %{run} = rbc-sim -rbc-level=6 -mdes-set=caches.data.ways=1 -summary %t.bc 2>&1 | grep -v "host CPU"
// RUN: %{run} > %t.1
// RUN: %{run} > %t.2
// RUN: env PADDING=0123456789012345678901234567890123456789 %{run} > %t.3
// RUN: diff %t.1 %t.2 && diff %t.1 %t.3
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char table[1 << 17];
int main(void) {
  unsigned long hash = (unsigned long)&hash ^ (unsigned long)main;
  for (int i = 0; i < 20000; i++) {
    hash = hash * 31 + (unsigned long)(i % 2 ? strdup("text") : malloc(i % 300));
    table[hash % sizeof table] += isalpha(hash % 128);
  }
  printf("%lx\n", hash);
}
