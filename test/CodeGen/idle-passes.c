// The back end leaves out the passes for features that a module does not use,
// and each feature brings its passes back.
// REQUIRES: x86_64
// DEFINE: %{asm} = %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o -
// RUN: %{asm} -mllvm -debug-pass=Arguments 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: -x86-isel
// PLAIN-NOT: {{xray|tile|livedebugvalues}}
// PLAIN: -x86-asm-printer

// RUN: %{asm} -pg | grep 'call.*mcount'
// RUN: %{asm} -pg -mfentry | grep 'call.*__fentry__'
// RUN: %{asm} -finstrument-functions-after-inlining | grep __cyg_profile_func_enter
// RUN: %{asm} -fxray-instrument -fxray-instruction-threshold=1 | grep xray_sled
// RUN: %{asm} -fpatchable-function-entry=2 | grep -E 'xchgw|nop'
// RUN: %{asm} -fsanitize=safe-stack | grep __safestack_unsafe_stack_ptr
// RUN: %{asm} -fsanitize=kcfi | grep ud2
// RUN: %{asm} -mretpoline | not grep 'jmpq.\*'
// RUN: %{asm} -mlvi-cfi | not grep 'retq'
// RUN: %{asm} -mlvi-hardening -mllvm -rbc-level=1 -mllvm -debug-pass=Arguments 2>&1 | grep x86-lvi-load
// RUN: %{asm} -mfunction-return=thunk-extern | grep __x86_return_thunk
// RUN: %{asm} -g -mllvm -debug-pass=Arguments 2>&1 | grep livedebugvalues
// RUN: %{asm} -Rpass-analysis=stack-frame-layout 2>&1 | grep 'Function: call'
// RUN: %{asm} -march=sapphirerapids -mllvm -debug-pass=Arguments 2>&1 | grep 'tile-config.*compress-evex'
// RUN: %{asm} -DVECTORS -mllvm -verify-machineinstrs | grep '^sum:'

int call(int (*callee)(char *)) {
  char buffer[64];
  return callee(buffer) + 1;
}

int jump(int way) {
  static void *const targets[] = {&&one, &&two};
  goto *targets[way];
one:
  return 1;
two:
  return 2;
}

#ifdef VECTORS
typedef int Ints __attribute__((ext_vector_type(8)));
typedef _Bool Mask __attribute__((ext_vector_type(8)));
int sum(Mask mask, int *from) {
  Ints loaded = __builtin_masked_load(mask, from);
  return __builtin_reduce_add(loaded);
}
#endif
