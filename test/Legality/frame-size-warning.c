// -Wframe-larger-than warns where stock does, and nowhere else.
// RUN: %like-stock %t %rbc-clang -- -Wframe-larger-than=200 -Werror %s
// DEFINE: %{compile} = -O2 -DLARGE -c %s -o %t.o -Wframe-larger-than=1024 2>
// RUN: clang %{compile} %t.stock
// RUN: %rbc-clang -mllvm -rbc-level=0 %{compile} %t.rbc
// RUN: diff %t.stock %t.rbc && FileCheck %s < %t.rbc

// Far from the limit, rbc keeps the file.
// RUN: %rbc-clang -O2 -DLARGE -c %s -o %t.o -Wframe-larger-than=2048 -Werror \
// RUN:   -mllvm -rbc-level=0 -Rpass=^rbc$ 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: 'outer' got level 0

// Unoptimised, the frame would be over the limit.
__attribute__((noinline)) int rarely(int x) { int table[100]; table[3] = x; return table[3]; }
int main(int argc, char **argv) { return argc > 1 && rarely(argc) != 2; }

#ifdef LARGE
void fill(char *, char *);
static void inner(char *other) { char own[600]; fill(own, other); }
// CHECK: warning: stack frame size ({{.*}}) exceeds limit (1024) in 'outer'
void outer(void) { char own[600]; inner(own); }
#endif
