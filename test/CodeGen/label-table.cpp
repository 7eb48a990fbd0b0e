// An inline function and its table of labels must come from the same object file,
// although the function is cold in one file and hot in the other.
// RUN: clang++ -O2 -fprofile-instr-generate=%t.profraw %s -DCOLD -c -o %t.cold.o
// RUN: clang++ -O2 -fprofile-instr-generate=%t.profraw %t.cold.o %s -o %t && %t
// RUN: llvm-profdata merge %t.profraw -o %t.profdata
// RUN: %rbc-clangxx -O2 -fprofile-instr-use=%t.profdata %s -DCOLD -c -o %t.cold.o
// RUN: %rbc-clangxx -O2 -fprofile-instr-use=%t.profdata %s -c -o %t.hot.o
// RUN: clang++ %t.cold.o %t.hot.o -o %t && %t && %t other
// RUN: clang++ %t.hot.o %t.cold.o -o %t && %t && %t other
# 1 "machine.h" 1 3
inline int interpret(const char *code, int value) {
  static void *const handlers[] = {&&stop, &&negate};
  goto *handlers[*code++];
negate:
  value = -value;
  goto *handlers[*code++];
stop:
  return value;
}
# 21 "label-table.cpp" 2
int rarely(const char *code);
#ifdef COLD
int rarely(const char *code) { return interpret(code, 3); }
#else
char code[] = {1, 1, 1, 0};
int main(int argc, char **) {
  int total = 0;
  for (int i = 0; i < 100000; i++)
    total += interpret(code, 1);
  return total != -100000 || (argc > 1 && rarely(code) != -3);
}
#endif
