// With SSE4.1, floor is an instruction, and so does not show that libm is linked.
// REQUIRES: x86_64
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/never.inc"
#include "Inputs/padding.inc"

__attribute__((target("sse4.1"))) double fast_floor(double x) { return __builtin_floor(x); }
int main(int argc, char **argv) { if (NEVER(argc)) sink = __builtin_floor(input * .5); }
