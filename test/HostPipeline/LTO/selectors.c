// Where the host's back end must run, the lowest tiers still get FastISel, which
// multiplies where SelectionDAG adds.
// REQUIRES: x86_64
// DEFINE: %{compile} = %rbc-clang -O2 %s -o %t -fuse-ld=lld -Wl,--load-pass-plugin=%plugin
// DEFINE: %{multiplies} = %t && llvm-objdump -d --disassemble-symbols=ninefold %t | grep imul
// DEFINE: %{adds} = llvm-objdump -d --disassemble-symbols=ninefold %t | grep lea
// RUN: %{compile} -mllvm -rbc-level=1 -flto=thin && %{multiplies}
// RUN: %{compile} -mllvm -rbc-level=1 -flto && %{multiplies}
// RUN: %{compile} -mllvm -rbc-level=1 -g -gsplit-dwarf && %{multiplies}
// RUN: %{compile} -mllvm -rbc-level=2 -flto=thin && %{adds}
// RUN: %{compile} -mllvm -rbc-level=2 -g -gsplit-dwarf && %{adds}
// RUN: %{compile} -mllvm -rbc-level=1 -mllvm -rbc-back-end=host && %{adds}
__attribute__((noinline)) unsigned ninefold(unsigned n) { return n * 9; }
int main(int argc, char **argv) { return ninefold(argc + 20) != 189; }
