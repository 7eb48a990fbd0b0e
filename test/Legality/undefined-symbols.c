// RUN: %like-stock %t %rbc-clang -- %s
// None of these symbols exists; each way of folding removes one.
extern void by_callee(int), by_argument(int), by_static(int), by_table(int), by_field(int),
    by_helper(int), by_local(int), by_switch(int), by_range(void), by_builtin(int);
extern int by_variable, by_type(int), by_mask(int);

static inline int enabled(void) { return 0; }
static int never_set;
static const int features[] = {1, 0};
static const struct config { int fast, debug; } settings = {1, 0};

static void pass(int flag, int x) { if (flag) by_argument(x); }
static void forward(int flag, int x) { pass(flag, x); }
static void helper(int x) { by_helper(x); }
static int inspect(const struct config *c, int x) { if (c->debug) by_field(x); return x; }
static inline void need_constant(int n) { if (!__builtin_constant_p(n)) by_builtin(n); }

#define CASE __attribute__((noinline)) void
CASE callee(int x) { if (enabled()) by_callee(x); }
CASE argument(int x) { forward(0, x); }
CASE unwritten(int x) { if (never_set) by_static(x); }
CASE table(int x) { if (features[1]) by_table(x); }
CASE field(int x) { inspect(&settings, x); }
CASE indirect(int x) { if (!enabled()) return; helper(x); }
CASE local(int x) { int on = 0; if (enabled()) on = x; if (on) by_local(by_variable); }
CASE choice(int x) { int size = sizeof x; switch (size) { case 4: break; default: by_switch(x); } }
CASE range(int x) { if ((x & 3) > 3) by_range(); }
CASE type(unsigned char c) { if (c > 300) by_type(c); }
CASE mask(int x) { if ((x & 3) > 5) by_mask(x); }
CASE builtin(void) { need_constant(3); }
int main(void) { return 0; }
