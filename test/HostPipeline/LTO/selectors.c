// Where the host's back end must run, the lowest tiers still get FastISel, which
// divides where SelectionDAG multiplies.
// REQUIRES: x86_64
// DEFINE: %{compile} = %rbc-clang -O2 %s -o %t -fuse-ld=lld -Wl,--load-pass-plugin=%plugin
// DEFINE: %{divides} = %t && llvm-objdump -d --disassemble-symbols=seventh %t | grep -w divl
// DEFINE: %{multiplies} = llvm-objdump -d --disassemble-symbols=seventh %t | grep imul
// RUN: %{compile} -mllvm -rbc-level=1 -flto=thin && %{divides}
// RUN: %{compile} -mllvm -rbc-level=1 -flto && %{divides}
// RUN: %{compile} -mllvm -rbc-level=1 -g -gsplit-dwarf && %{divides}
// RUN: %{compile} -mllvm -rbc-level=2 -flto=thin && %{multiplies}
// RUN: %{compile} -mllvm -rbc-level=2 -g -gsplit-dwarf && %{multiplies}
// RUN: %{compile} -mllvm -rbc-level=1 -mllvm -rbc-back-end=host && %{multiplies}
__attribute__((noinline)) unsigned seventh(unsigned n) { return n / 7; }
int main(int argc, char **argv) { return seventh(argc + 20) != 3; }
