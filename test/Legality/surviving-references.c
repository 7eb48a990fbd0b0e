// A reference that some input reaches costs no further passes.
// RUN: %rbc-clang -O2 -mllvm -rbc-level=1 -c %s -o %t.o -Xclang -fdebug-pass-manager 2>&1 \
// RUN:   | grep 'Running pass: GVNPass' | FileCheck %s --implicit-check-not=dont_
// CHECK: on doubtful
void guarded(int), in_loop(int), in_case(int), after_call(int), called_back(void),
    absent(int), install(void (*)(void));
int ask(void);
extern int limit;

void dont_simplify_a_guard(int x, int *p) { if (x > 5 && *p == x) guarded(x); }
void dont_simplify_a_loop(void) { for (int i = 0; i < limit; i++) if (i == 7) in_loop(i); }
void dont_simplify_a_case(int x) { switch (x) { case 1: ask(); break; case 4: in_case(x); break; default: ask(); ask(); } }
void dont_simplify_after_a_call(int *p) { *p = 0; ask(); if (*p) after_call(0); }
static void dont_simplify_a_callback(void) { called_back(); }
void dont_simplify_its_owner(void) { install(dont_simplify_a_callback); }

void doubtful(int *p, float *q, int x) { *p = 0; if (x) *q = 1; if (*p) absent(x); }
