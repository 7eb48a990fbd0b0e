"""Writes C programs full of loops that are hard for frequent-path LICM.

The programs have no undefined behaviour, but keep close to it: their rare paths
leave behind zero divisors, null pointers and wild indices that are never used.
"""

import random
from dataclasses import dataclass

PRELUDE = r"""
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
typedef unsigned u32;
typedef unsigned long long u64;
struct state { u32 value, index, divisor; int sdiv; u64 wide; u32 *pointer; };
struct state global, other;
u32 table[64], out[64];
volatile u32 port;
atomic_uint counter;
__attribute__((const, noinline)) u32 ratio(u32 x) { return 1000003 / x; }
__attribute__((pure, noinline)) u32 peek(const u32 *p) { return *p * 7; }
__attribute__((noinline)) void touch(struct state *s, u32 x) {
  s->value += x;
  table[x & 63] ^= x;
}
static void check(int id, u32 (*loop)(u32, struct state *, struct state *)) {
  static const u32 trips[] = {0, 1, 2, 97, 300, 301};
  u32 hash = 0;
  for (u32 run = 0; run < 6; run++) {
    struct state fine = {run, 5, 7, -3, 1000000007, table + 9};
    struct state fatal = {0, 1u << 30, 0, 0, 0, 0};
    global = other = run ? fine : fatal;
    for (u32 i = 0; i < 64; i++)
      table[i] = i * 2654435761u, out[i] = 0;
    errno = 0;
    hash = hash * 31 + loop(trips[run], run & 1 ? &global : &other, &other);
    hash = hash * 31 + errno + global.value + other.value;
    for (u32 i = 0; i < 64; i++)
      hash = hash * 31 + out[i];
  }
  printf("loop%d %u\n", id, hash);
}
"""


@dataclass(frozen=True)
class Field:
    """One member of `struct state`. In the templates, @ stands for it."""

    name: str
    type: str
    fine: tuple[str, ...]
    uses: tuple[str, ...]
    fatal: tuple[str, ...] = ()
    usable: str = "1"


FIELDS = (
    Field(
        "value",
        "u32",
        ("i", "@ + sum", "rnd >> 9"),
        (
            "(@ * 23 + (@ >> 3)) * 77 + i",
            "table[@ & 63] * 23",
            "@ * @ / 11",
            "(u32)(1e6 / (@ + 1.5))",
            "isnan(log((@ & 3) - 1.0)) + (u32)exp(@ & 7)",
        ),
    ),
    Field(
        "index",
        "u32",
        ("i & 63", "(@ + 7) & 63"),
        ("table[@] * 23 + i", "table[table[@] & 63] % 13", "peek(table + @)"),
        ("1u << 30",),
        "@ < 64",
    ),
    Field(
        "divisor",
        "u32",
        ("i + 1", "rnd | 1", "1", "1u << (i & 31)", "UINT_MAX"),
        ("7000 / @", "rnd / @", "rnd % @ + sum / @", "ratio(@)", "~0u % @"),
        ("0",),
        "@ != 0",
    ),
    Field(
        "sdiv",
        "int",
        ("(int)(i + 1)", "-2 - (int)i", "INT_MIN", "INT_MAX", "1"),
        ("INT_MIN / @", "(int)rnd / @", "(int)sum % @", "(long long)~rnd * -77 / @"),
        ("0", "-1"),
        "(u32)@ + 1 > 1",
    ),
    Field(
        "wide",
        "u64",
        ("i + 1", "~0ull - i", "(u64)rnd * rnd + 1"),
        ("rnd * 0x9e3779b97f4a7c15 % @", "~(u64)i / @", "~0ull / @ >> 7"),
        ("0",),
        "@ != 0",
    ),
    Field(
        "pointer",
        "u32 *",
        ("table + (i & 63)", "&global.value", "out + 3"),
        ("*@ * 5 / 3", "peek(@)", "table[*@ & 63] * 9"),
        ("(u32 *)0",),
        "@ != 0",
    ),
)

RARE_WRITES = (
    "table[rnd >> 26] += i;",
    "touch(q, i);",
    "memcpy(&q->value, &rnd, 4);",
    "((char *)&global.value)[1] = i;",
    "memset(table + 3, i, 40);",
    "sum += errno, errno = 0;",
    "atomic_thread_fence(memory_order_seq_cst);",
)
FREQUENT_EFFECTS = (
    "out[i & 63] += sum;",
    "out[3] = sum;",
    "port = sum;",
    "atomic_fetch_add(&counter, 1);",
    "q->value ^= i;",
    "touch(p, 1);",
)


class Loop:
    """One function with one outer loop."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.fields = rng.sample(FIELDS, rng.randint(1, 3))
        self.place = {
            field: rng.choice(["", "", "global.", "p->"]) + field.name
            for field in self.fields
        }
        # Every use of these is guarded, so they may stay fatal.
        self.guarded = {f for f in self.fields if f.fatal and rng.random() < 0.25}
        self.depth = 0

    def fill(self, field: Field, *templates: str) -> str:
        return self.rng.choice(templates).replace("@", self.place[field])

    def rarely(self) -> str:
        period = self.rng.choice([8, 16, 32, 32, 64, 128])
        return self.rng.choice(
            [
                f"i % {period} == {self.rng.randrange(period)}",
                f"(rnd >> {self.rng.randint(8, 24)}) % {period} == 0",
                f"i == n - {self.rng.randint(1, 2)}",
            ]
        )

    def use(self) -> str:
        field = self.rng.choice(self.fields)
        text = f"sum = sum * 3 + ({self.fill(field, *field.uses)});"
        if field in self.guarded:
            return f"if ({self.fill(field, field.usable)}) {text}"
        return text

    def use_later(self) -> str:
        """Reads a field into a variable, which outlives the next statement."""
        field = self.rng.choice(self.fields)
        value = "0" if field in self.guarded else self.fill(field, *field.uses)
        between = self.rng.choice(["", self.effect(), self.rare_write()])
        return f"{{ u32 old = {value}; {between} sum += old * old % 1001; }}"

    def change(self) -> str:
        field = self.rng.choice(self.fields)
        values = field.fine + (field.fatal if field in self.guarded else ())
        target = self.rng.choice([self.place[field]] * 4 + [f"q->{field.name}"])
        if field in self.guarded and target != self.place[field]:
            values = field.fine
        return f"{target} = {self.fill(field, *values)};"

    def rare_write(self) -> str:
        body = self.rng.choice([self.change()] * 3 + [self.rng.choice(RARE_WRITES)])
        then = self.rng.choice(["", "", "", "", "continue;", self.use()])
        return f"if ({self.rarely()}) {{ {body} {then} }}"

    def near_miss(self) -> str:
        """Makes a field fatal, and leaves or mends it before its next use."""
        field = self.rng.choice(self.fields)
        if not field.fatal:
            return self.rare_write()
        place, when = self.place[field], self.rarely()
        mend = f"{place} = {field.fine[0]};"
        return (
            f"if ({when}) {place} = {self.rng.choice(field.fatal)};\n"
            f"sum += i ^ 5;\n"
            f"if ({when}) {self.rng.choice([mend, mend, 'goto done;'])}"
        )

    def early_exit(self) -> str:
        leave = self.rng.choice(["break;", "goto done;", "return sum;"])
        return f"if (rnd % 389 == {self.rng.randrange(389)}) {leave}"

    def fork(self) -> str:
        bit = self.rng.randint(12, 30)
        return f"if (rnd >> {bit} & 1) {{ {self.nested()} }} else {{ {self.nested()} }}"

    def switch(self) -> str:
        return (
            f"switch (rnd >> 26) {{\ncase 0: {self.change()}\n"
            f"case 1: {self.use()} break;\ncase 2: case 3: continue;\n"
            f"case 4 ... {self.rng.choice([5, 30])}: {self.nested()} break;\n"
            f"default: {self.nested()} }}"
        )

    def inner_loop(self) -> str:
        k = f"k{self.depth}"
        bound = self.rng.choice(["(i & 3)", "2", "5"])
        return f"for (u32 {k} = 0; {k} < {bound}; {k}++) {{ {self.nested()} }}"

    def effect(self) -> str:
        return self.rng.choice(FREQUENT_EFFECTS)

    def statement(self) -> str:
        kinds = [self.use] * 3 + [self.rare_write, self.near_miss] * 2
        kinds += [self.use_later, self.early_exit, self.effect]
        if self.depth < 2:
            kinds += [self.fork, self.switch, self.inner_loop]
        return self.rng.choice(kinds)()

    def nested(self) -> str:
        self.depth += 1
        text = "\n".join(self.statement() for _ in range(self.rng.randint(1, 2)))
        self.depth -= 1
        return text

    def function(self, name: str) -> str:
        parts = [self.use(), self.use(), f"if ({self.rarely()}) {self.change()}"]
        parts += [self.statement() for _ in range(self.rng.randint(0, 3))]
        self.rng.shuffle(parts)
        body = "rnd = rnd * 1664525 + 1013904223;\n" + "\n".join(parts)
        loop = self.rng.choice(
            [
                f"for (; i < n; i++) {{\n{body}\n}}",
                f"for (i = -1; ++i < n;) {{\n{body}\n}}",
                f"if (n) do {{\n{body}\n}} while (++i < n);",
            ]
        )
        copies = "".join(
            f"{f.type} {f.name} = p->{f.name};\n"
            for f in self.fields
            if self.place[f] == f.name
        )
        last = "".join(
            f" + {self.place[f]}" for f in self.fields if f.name != "pointer"
        )
        return (
            f"u32 {name}(u32 n, struct state *p, struct state *q) {{\n"
            f"u32 i = 0, sum = 1, rnd = n + {self.rng.getrandbits(30)};\n"
            f"{copies}{loop}\ndone: return sum{last};\n}}\n"
        )


def program(seed: int, loops: int) -> str:
    """Prints one line for each of the functions loop0, loop1..."""
    rng = random.Random(seed)
    functions = "".join(Loop(rng).function(f"loop{n}") for n in range(loops))
    checks = "".join(f"check({n}, loop{n});\n" for n in range(loops))
    main = f"int main(void) {{\nsetlinebuf(stdout);\n{checks}}}\n"
    return PRELUDE + functions + main
