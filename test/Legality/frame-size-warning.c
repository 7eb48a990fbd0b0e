// RUN: %like-stock %t %rbc-clang -- -Wframe-larger-than=200 -Werror %s
// Unoptimised, the frame would be over the limit.
__attribute__((noinline)) int rarely(int x) { int table[100]; table[3] = x; return table[3]; }
int main(int argc, char **argv) { return argc > 1 && rarely(argc) != 2; }
