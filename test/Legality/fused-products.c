// Whether a product is fused with a sum does not depend on the level.
// REQUIRES: x86_64
// DEFINE: %{asm} = %rbc-clang -O2 -mfma -mllvm -rbc-level=0 -Rpass=^rbc$ -S %s -o - 2>&1
// RUN: %{asm} -ffp-contract=fast | FileCheck %s
// RUN: %{asm} -ffp-contract=off | FileCheck %s --check-prefix=APART
// CHECK: got level 4 (loop): its rounding depends on the passes
// CHECK: vfmsub
// APART: got level 0
double error(double x, double y, double product) { return x * y - product; }
