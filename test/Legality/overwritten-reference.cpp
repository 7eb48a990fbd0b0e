// Stock deletes a dead store in a destructor before it inlines that into a
// cleanup, where the store would look alive.
// RUN: %like-stock %t %rbc-clangxx -- %s
#include "Inputs/padding.inc"

extern int absent;
int *current;
struct Guard {
  ~Guard() { current = &absent; sink = 1; current = nullptr; }
};
[[gnu::weak]] void may_throw() {}

int main(int argc, char **) {
  if (argc == 1) return 0;
  Guard guard;
  may_throw();
}
