// A callee that takes a struct by value, and writes its result, keeps valid attributes.
// RUN: %rbc-clang -O2 -c %s -o %t.o
struct Big { long a[4]; };
void *current; long total;
struct Scope { Scope() { current = this; } ~Scope() { current = nullptr; } };
Scope enter(Big b) { total += b.a[0]; return Scope(); }
__attribute__((weak)) void work() {}
int main(int c, char **) { Big b = {{c}}; Scope s = enter(b); work(); }
