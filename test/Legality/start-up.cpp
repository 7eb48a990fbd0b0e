// A constructor that stock runs at compile time must not undo an earlier store.
// RUN: clang++ -O2 -DEARLIER -c %s -o %t.o
// RUN: %like-stock %t %rbc-clangxx -- %t.o %s
struct Table {
  int entries[4];
  Table() { for (int i = 0; i < 4; i++) entries[i] = i; }
};
extern Table table;
#ifdef EARLIER
volatile int chosen = 9;
__attribute__((constructor(101))) static void early() { table.entries[2] = chosen; }
#else
Table table;
int main() { return table.entries[2] != 9; }
#endif
