"""Usage: column_nests.py SEED COUNT. Writes a C program of nests that walk columns.

Each nest runs on matrices that are apart, and on some that overlap by chance, with
rows that may be shorter than a strip. It prints a hash of all memory after each nest.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
COUNT = int(sys.argv[2])

DRIVER = r"""
void try_NAME(const char *name,
              int f(int, int, int, T *, T *, T *, T **, T **, T **)) {
  static T pool[3 * 2048];
  unsigned long hash = 0;
  for (int round = 0; round < 60; round++) {
    T *p[3], *rows[3][12];
    int n = pick(5) ? 16 + pick(24) : pick(18), m = pick(7);
    int ld = pick(3) ? n + 2 + pick(3) : pick(20);
    for (int i = 0; i < 3 * 2048; i++)
      pool[i] = i * 7 % 13 - 5;
    for (int w = 0; w < 3; w++) {
      p[w] = pool + 100 + w * 2048;
      int shift = pick(2) ? pick(41) - 20 : pick(m + 2) * ld + pick(3) - 1;
      if (w && !pick(3))
        p[w] = p[pick(w)] + shift;
      for (int r = 0; r < 12; r++)
        rows[w][r] = p[w] + r * 5 % 8 * ld;
    }
    hash += f(n, m, ld, p[0], p[1], p[2], rows[0], rows[1], rows[2]);
    for (int i = 0; i < 3 * 2048; i++) {
      unsigned long bits = 0;
      if (pool[i] == pool[i]) // The sign of a NaN is not defined.
        memcpy(&bits, pool + i, sizeof(T));
      hash += (bits ^ bits >> 32) * (2 * i + 1);
    }
  }
  printf("%s %lu\n", name, hash);
}
"""
TYPES = {"double": "double", "word": "unsigned", "wide": "unsigned long"}


def element(row):
    array, shift = rng.choice("abc"), rng.choice(["j"] * 8 + ["j + 1", "j + 17"])
    if rng.random() < 0.15:
        return f"r{array}[{row}][{shift}]"
    return f"{array}[({row}) * ld + {shift}]"


def inner_loop(index):
    column = element(rng.choice(["k", "k", "k + 1", "m - k"]))
    factor = rng.choice(["3", "j", "k", f"{rng.choice('abc')}[k]", element("k")])
    body = rng.choice(
        [
            f"s += {column} * {factor};",
            f"{element('0')} += {column} * {factor};",
            f"{element('k')} = {column} - s;",
            f"{{ T v = {column}; s = v > s ? v : s; }}",
            f"{{ s += {column}; if (k & 1) {element('k')} = s; }}",
            f"{{ t = s; s = {column} + t; }}",
        ]
    )
    if rng.random() < 0.15:
        return f"{{ {index} k = 0; do {body} while (++k < m); }}"
    return f"for ({index} k = {rng.choice('001')}; k < m; k++) {body}"


def nest(name, type):
    index = rng.choice(["int", "int", "long", "size_t"])
    before = rng.choice(["", "", f"{element('0')} = 1;", f"s = {element('1')};"])
    target = rng.choice([element("0")] * 3 + ["c[j * ld]", "b[2 * j]", "a[60 - j]"])
    loops = " ".join(inner_loop(index) for _ in range(rng.choice([1, 1, 2])))
    if rng.random() < 0.2:
        loops = f"if (m != 3) {{ {loops} }}"
    print(f"#undef T\n#define T {type}")
    print(f"__attribute__((noinline)) int {name}(int n, int m, int ld,")
    print("    T *a, T *b, T *c, T **ra, T **rb, T **rc) {")
    print(f"  {index} j;\n  for (j = {rng.choice('002')}; j < n; j++) {{")
    print(f"    T s = 0, t = 1; {before}\n    {loops}\n    {target} = s + t;\n  }}")
    print("  return j;\n}")


print("#include <stdio.h>\n#include <string.h>\nstatic unsigned state = 1;")
print("int pick(int n) { return (state = state * 1103515245 + 12345) / 65536 % n; }")
for name, type in TYPES.items():
    print(f"#undef T\n#define T {type}", DRIVER.replace("NAME", name))
names = rng.choices(list(TYPES), [3, 1, 1], k=COUNT)
for number, name in enumerate(names):
    nest(f"nest{number}", TYPES[name])
print("int main(void) {")
for number, name in enumerate(names):
    print(f'  try_{name}("nest{number}", nest{number});')
print("}")
