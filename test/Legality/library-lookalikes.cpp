// A name that starts or ends like one of a standard library's may be the program's own.
// RUN: %like-stock %t %rbc-clangxx -- %s
#include "Inputs/never.inc"
#include "Inputs/padding.inc"
#include <string>

struct Id { int value; };
namespace std { string to_string(Id); }
void *operator new(size_t, const char *file, int line);
void operator delete(void *, Id &);
extern "C" void __assert_name_too_long(), __bad_size_chk();

#define DEAD(name, ...) [[gnu::noinline]] void name(int x) { if (NEVER(x)) __VA_ARGS__; }
DEAD(overload, sink = std::to_string(Id{x}).size())
DEAD(allocator, sink = !operator new(4, __FILE__, __LINE__))
DEAD(deallocator, { Id id{x}; operator delete(&id, id); })
DEAD(assertion, __assert_name_too_long())
DEAD(check, __bad_size_chk())

int main() {}
