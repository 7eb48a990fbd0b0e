// RUN: %like-stock %t %rbc-clang -- %s
/* The failing call disappears only when the condition is folded. */
extern void size_is_wrong(void) __attribute__((error("size is wrong")));
static inline int width(int bytes) {
  if (bytes != 4 && bytes != 8)
    size_is_wrong();
  return bytes * 8;
}
__attribute__((noinline)) int rarely(void) { return width(sizeof(int)); }
int main(void) { return rarely() != 32; }
