// What cannot run is refused by name, before anything runs.
// DEFINE: %{try} = -o %t.bc %s && not rbc-sim %t.bc 2>&1 | FileCheck %s --implicit-check-not=started
// RUN: %bitcode -DTHREAD %{try} -DWHY="'pthread_create' is not supported: the machine runs one thread"
// RUN: %bitcode -DMISSING %{try} -DWHY="undefined symbol 'missing'"
// RUN: %bitcode -DGOTO %{try} -DWHY="function 'main': the machine does not support 'asm goto'"
// RUN: %bitcode -DWIDE %{try} -DWHY="does not support a value of type '<32 x i64>'"
// RUN: %bitcode -Dmain=other %{try} -DWHY="the program defines no 'main'"
// RUN: %bitcode --target=aarch64-linux-gnu %{try} -DWHY="must be for x86-64 Linux"
// RUN: %bitcode -O0 %{try} -DWHY="clang -O2 -Xclang -disable-llvm-passes -emit-llvm"
// RUN: %bitcode %s -o %t.bc
// RUN: not rbc-sim -view=main:b99 %t.bc 2>&1 | FileCheck %s --implicit-check-not=started -DWHY="'main' has the blocks b0 to"
// RUN: not rbc-sim -stats-file=%t/no/s.json %t.bc 2>&1 | FileCheck %s --implicit-check-not=started -DWHY="s.json"
// CHECK: error: {{.*}}[[WHY]]
//
// RUN: echo 'int missing(void) { return 0; }' | clang -shared -x c - -o %t.so
// RUN: %bitcode -DMISSING %s -o %t.bc && rbc-sim -library=%t.so %t.bc
// RUN: mkdir -p %t.d && cd %t.d && cp %t.so libown.so && rbc-sim -library=libown.so -DMISSING %s
int puts(const char *), missing(void), pthread_create(void *, void *, void *, void *);
volatile long __attribute__((vector_size(256))) wide;

int main(void) {
  puts("started");
#if THREAD
  pthread_create(0, 0, 0, 0);
#elif MISSING
  missing();
#elif GOTO
  __asm__ goto("" :::: done);
done:
#elif WIDE
  wide = wide + wide;
#endif
  return 0;
}
