// Stock turns the call into one of fwrite before it could inline the file's own fputs.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/padding.inc"
#include <stdio.h>

int fputs(const char *text, FILE *file) { return write(1, "own\n", 4); }
int main(void) { fputs("hello\n", stdout); }
