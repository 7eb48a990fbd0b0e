#ifdef __cplusplus
#define C_LINKAGE extern "C"
#define _Bool bool
#else
#define C_LINKAGE
#endif
#define TIMES4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define TIMES16(...) TIMES4(TIMES4(__VA_ARGS__))
#define DEEP 20000L
#define CHECK(...) ((__VA_ARGS__) ? 0 : (failed_line = __LINE__))
#define IDIOM(f) \
  static void (*f##_entry)(int) __attribute__((used, retain, section("idioms"))) = f
C_LINKAGE int _setjmp(void *) __attribute__((returns_twice));
__attribute__((weak)) void escape(void *address) {}
#define bits_of(...) ({ double d = (__VA_ARGS__); int i; __builtin_memcpy(&i, &d, 4); i & 1023; })
volatile int input = 5, sink;
int shared, *volatile pointer = &shared, hot_count = 3000, failed_line, result;
// These are defined in another file.
C_LINKAGE int outside(int), outside_const(int) __attribute__((const));
C_LINKAGE int outside_pure(void) __attribute__((pure));
C_LINKAGE int *outside_pointer(void) __attribute__((returns_nonnull));
C_LINKAGE long outside_jump(long (*)(int, long), int, long);
extern const int outside_setting;
