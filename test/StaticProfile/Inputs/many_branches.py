"""Prints a C program with branches of every kind that the placement weighs.

released.profdata belongs to exactly this output.
"""

TESTS = """
!find(x); !s->p; !p; p == q; p < q; !odd(x); !step(x); !s->x; !g; !a[x & 7]; !x;
!(x & 8); !(x & 6); s->x == 3; a[x & 7] == y; x == -1; x == 3; x == y; x < 0; x <= 0;
x < 9; x < 900; x < 90000; x < y; x < s->x; x * .5 == y; __builtin_isnan(x * .5);
__builtin_expect(x > y, 0); x > 2 && y > 3; x > 5 || y > 6
""".split(";")
ACTIONS = """
return 0|return -1|return 7|return x|g += x|s->x = 1|step(y)|say("a")|fail()|grow()|
rare()|if (x == 12345) __builtin_trap()|++y|for (int j = 0; j < 4; ++j) y += j
""".split("|")
state = 1


def pick(choices):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return choices[(state >> 8) % len(choices)]


def statement(depth, in_loop):
    if depth == 0:
        return pick(ACTIONS + ["break", "continue"] * in_loop) + ";"
    test, inner = pick(TESTS), statement(depth - 1, in_loop)
    other, body = statement(depth - 1, in_loop), statement(depth - 1, True)
    return pick(
        [
            f"if ({test}) {{ {inner} }} {other}",
            f"if ({test}) {{ {inner} }} else {{ {other} }}",
            f"if ({test}) {{ {inner} }} else {{ {other} }} {statement(0, False)}",
            f"for (int i = 0; i < (x & 3); ++i) {{ {body} }} {other}",
            f"switch (y & 3) {{ case 1: {{ {inner} }} default: {{ {other} }} }}",
        ]
    )


print(
    """struct S { int x; int *p; } state; int g, a[8];
int *find(int x) { return x & 1 ? a : 0; }
_Bool odd(int x) { return x & 1; }
int step(int x) { return x & 2; }
void say(const char *text) {} void fail(void) {} void grow(void) {}
__attribute__((cold)) void rare(void) {}"""
)
for n in range(60):
    print(f"int f{n}(int x, int y, int *p, int *q, struct S *s) {{")
    print(statement(3, False), "return y; }")
print("int main(void) { for (int i = -9; i < 40; ++i) {")
for n in range(60):
    print(f"f{n}(i, i % 7, find(i), a + (i & 3), &state);")
print("} }")
