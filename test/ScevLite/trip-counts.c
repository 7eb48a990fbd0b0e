// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,print<scev-lite>' -disable-output %t.ll 2>&1 | FileCheck %s

void use(long);
int more(void);

// CHECK-LABEL: function stepped
// CHECK: Loop %for.cond: backedge-taken count is i32 34{{$}}
void stepped(void) { for (int i = 0; i < 100; i += 3) use(i); }

// CHECK-LABEL: function symbolic
// CHECK: Loop %for.cond: backedge-taken count is (0 smax %n)
// CHECK: constant max backedge-taken count is i32 2147483647
void symbolic(int n) { for (int i = 0; i < n; i++) use(i); }

// CHECK-LABEL: function downwards
// CHECK: Loop %while.cond: backedge-taken count is %n
void downwards(unsigned n) { while (n--) use(n); }

// 3 * 173 = 7 modulo 256.
// CHECK-LABEL: function wrapping
// CHECK: Loop %for.cond: backedge-taken count is i8 -83
void wrapping(void) { for (unsigned char i = 0; i != 7; i += 3) use(i); }

// CHECK-LABEL: function pointers
// CHECK: Loop %for.cond: backedge-taken count is (((-1 * %p) + %end) /u 4)
void pointers(int *p, int *end) { for (; p != end; p++) *p = 0; }

// CHECK-LABEL: function both_ends
// CHECK: Loop %for.cond: backedge-taken count is i32 5
void both_ends(void) { for (int i = 0, j = 9; i < j; i++, j--) use(i); }

// CHECK-LABEL: function shifted
// CHECK: Loop %for.cond: backedge-taken count is activebits(%x)
// CHECK: constant max backedge-taken count is i32 32
void shifted(unsigned x) { for (; x; x >>= 1) use(x); }

// CHECK-LABEL: function constants
// CHECK: Loop %for.cond: backedge-taken count is i32 7
void constants(void) { for (int x = 1; x < 1000; x *= 3) use(x); }

// CHECK-LABEL: function two_counted_exits
// CHECK: Loop %for.cond: {{.*}}backedge-taken count is (50 umin %n)
void two_counted_exits(unsigned n) {
  for (unsigned i = 0; i < 50; i++) {
    use(i);
    if (i == n)
      break;
  }
}

// CHECK-LABEL: function one_counted_exit
// CHECK: Loop %for.cond: <multiple exits> Unpredictable backedge-taken count.
// CHECK: Loop %for.cond: constant max backedge-taken count is i32 50
void one_counted_exit(void) {
  for (int i = 0; i < 50; i++)
    if (more())
      break;
}

// CHECK-LABEL: function dont_count_missed_limit
// CHECK: Loop %for.cond: {{.*}}Unpredictable backedge-taken count.
void dont_count_missed_limit(void) { for (unsigned i = 0; i != 7; i += 2) use(i); }

// CHECK-LABEL: function dont_count_limit_at_maximum
// CHECK: Loop %for.cond: Unpredictable backedge-taken count.
void dont_count_limit_at_maximum(unsigned n) { for (unsigned i = 0; i <= n; i++) use(i); }

// CHECK-LABEL: function dont_count_jump_over_end
// CHECK: Loop %for.cond: Unpredictable backedge-taken count.
void dont_count_jump_over_end(unsigned n) { for (unsigned i = 0; i < n; i += 3) use(i); }
