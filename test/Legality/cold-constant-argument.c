// A constant argument removes a reference also in a file that never ran.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: clang -O2 -fprofile-instr-generate cold.c main.c -o train
// RUN: env LLVM_PROFILE_FILE=p.raw ./train && llvm-profdata merge p.raw -o p
// RUN: %rbc-clang -O2 -fprofile-instr-use=p cold.c main.c -o out && ./out

//--- cold.c
void absent(void);
int puts(const char *);
__attribute__((noinline)) static void report(int fatal) {
  puts("report");
  if (fatal)
    absent();
}
void twice(void) { report(0), report(0); }

//--- main.c
int main(void) {}
