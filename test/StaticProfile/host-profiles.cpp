// What clang's two kinds of counted profile come to.
// RUN: clang++ -fprofile-instr-generate %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t
// RUN: llvm-profdata merge %t.profraw -o %t.profdata
// RUN: clang++ -w -DEDITED -O2 -fprofile-instr-use=%t.profdata -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='print<rbc-counts>' -disable-output %t.bc 2>&1 | FileCheck %s --check-prefixes=CHECK,FRONT

// RUN: clang++ -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - | opt -passes=pgo-instr-gen,instrprof -o %t.bc
// RUN: clang++ -c %t.bc -o %t.o && clang++ -fprofile-generate %t.o -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t
// RUN: llvm-profdata merge %t.profraw -o %t.profdata
// RUN: clang++ -DEDITED -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='pgo-instr-use,print<rbc-counts>' -pgo-test-profile-file=%t.profdata -disable-output %t.bc 2>&1 | FileCheck %s --check-prefixes=CHECK,IR

// FRONT: profile front-end: describes 5 of 7 functions
// IR: profile instrumented

extern "C" {
volatile int sink;

// The guard of the static has weights, but they are not counts.
// CHECK: function never: 0 counted, never ran
int never() {
  static int once = sink;
  return once;
}

// CHECK: function edited: {{.*}} estimated
void edited() {
#ifdef EDITED
  while (sink > 5)
    sink = 0;
#endif
}

#ifdef EDITED
// CHECK: function added: 1 estimated
void added() {}
#endif

// Clang has no counter for the values that match no case.
// CHECK: function noDefault: 10 counted
// CHECK: block sw.bb: 1{{$}}
// CHECK: block sw.epilog: 10{{$}}
// CHECK: block if.then: 0{{$}}
void noDefault(int x) {
  switch (x) {
  case 3:
    sink = 1;
  }
  if (x < 0)
    sink = 2;
}

// CHECK: function interpret: 1 counted
// CHECK: block add: 3{{$}}
// CHECK: block unused: 0{{$}}
// CHECK: block indirectgoto: 4{{$}}
void interpret(const char *code) {
  static void *const handlers[] = {&&add, &&unused, &&stop};
  goto *handlers[*code++];
add:
  if (sink)
    sink = 0;
  goto *handlers[*code++];
unused:
  if (sink)
    sink = 1;
  goto *handlers[*code++];
stop:;
}
}

struct Part {
  Part() { sink = 1; }
};
struct Whole {
  Part part;
};

// CHECK: function main: 1 counted
// FRONT: function _ZN5WholeC2Ev: 10 derived
// IR: function _ZN5WholeC2Ev: 10 counted
int main() {
  for (int i = 0; i < 10; ++i) {
    Whole whole;
    noDefault(i);
    edited();
  }
  interpret("\0\0\0\2");
}
