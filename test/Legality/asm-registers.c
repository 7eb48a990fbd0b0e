// RUN: %like-stock %t %rbc-clang -- %s
// REQUIRES: x86_64
__attribute__((noinline)) long rarely(long *p) {
  long a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];
  __asm__("add %8, %0; add %9, %1; add %10, %2; add %11, %3; add %12, %4; add %13, %5; add %14, %6"
          : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h)
          : "m"(p[8]), "m"(p[9]), "m"(p[10]), "m"(p[11]), "m"(p[12]), "m"(p[13]), "m"(p[14]));
  return a + b + c + d + e + f + g + h;
}
int main(int argc, char **argv) { long v[15] = {1, [14] = 2}; return argc > 1 && rarely(v) != 3; }
