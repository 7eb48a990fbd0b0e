// RUN: %like-stock %t %rbc-clang -- -fopenmp %s
#include <stdio.h>
int main(int argc, char **argv) {
  long total = 0;
#pragma omp parallel for reduction(+ : total) num_threads(2)
  for (int i = 0; i < 1000 * argc; i++)
    total += i;
  printf("%ld\n", total);
}
