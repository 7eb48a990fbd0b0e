// Code that the linker discards does not show that a symbol exists.
// RUN: %like-stock %t %rbc-clang -- %s -ffunction-sections -fdata-sections -Wl,--gc-sections
#include "Inputs/never.inc"
#include "Inputs/padding.inc"

void absent_call(void), absent_pointer(void), absent_default(void);
void unused(void) { absent_call(); }
void (*const unused_pointer)(void) = absent_pointer;
__attribute__((section("teardown"))) void own_section(void) { absent_default(); }

#define DEAD(name, symbol) \
  __attribute__((noinline)) void name(int x) { TIMES4(sink = input;) if (NEVER(x)) symbol(); }
DEAD(first, absent_call) DEAD(second, absent_pointer) DEAD(third, absent_default)

int main(int argc, char **argv) {
  if (argc > 1) first(argc), second(argc), third(argc);
}
