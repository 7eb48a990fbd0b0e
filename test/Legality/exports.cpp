// A shared library exports the inline functions that stock's does, and no others.
// DEFINE: %{exports} = -O2 -fPIC -shared %s -o %t.so && llvm-nm -D --defined-only -j %t.so
// RUN: clang++ %{exports} > %t.stock
// RUN: %rbc-clangxx -mllvm -rbc-level=0 %{exports} | diff - %t.stock
// RUN: %rbc-clangxx %{exports} | diff - %t.stock
// RUN: grep introsort_loop %t.stock
#include <algorithm>
#include <vector>
inline int triple(int x) { return x * 3; }
void add(std::vector<int> &numbers, int x) { numbers.push_back(std::min(triple(x), 50)); }
void order(int *first, int *last) { std::sort(first, last); }
