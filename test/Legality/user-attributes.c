// RUN: %train
// RUN: %rbc-clang -O2 -fprofile-instr-use=%t.profdata -S -emit-llvm %s -o - | FileCheck %s
volatile int sink;
// CHECK: define {{.*}}@plain({{.*}} #[[PLAIN:[0-9]+]]
// CHECK: alloca
__attribute__((optnone)) void plain(int x) { sink = x; }
__attribute__((noinline)) static void apart(int x) { sink = x; }
// CHECK: define {{.*}}@untrained_hot({{.*}} #[[HOT:[0-9]+]]
__attribute__((hot)) void untrained_hot(int x) { sink = x; }
// CHECK-LABEL: define {{.*}}@main(
// CHECK-DAG: call {{.*}}@plain(
// CHECK-DAG: call {{.*}}@apart(
int main(void) { for (int i = 0; i < 10000; i++) plain(i), apart(i); }
// CHECK-DAG: #[[PLAIN]] = {{.*}}optnone
// CHECK-DAG: #[[HOT]] = { hot {{.*}}"rbc-level"="4"
