// Whole-program devirtualisation must see the vtable of a base class that a shared
// library defines, or it takes the derived class's function for the only one.
// RUN: clang++ -O2 -fPIC -shared -DLIBRARY %s -o %t.so
// DEFINE: %{flags} = -fwhole-program-vtables -Wl,--lto-whole-program-visibility %s %t.so
// RUN: %like-stock %t %rbc-clangxx -- -flto=thin %{flags}
// RUN: %like-stock %t %rbc-clangxx -- -flto %{flags}
struct Base { virtual int kind(); };
#ifdef LIBRARY
int Base::kind() { return 1; }
#else
struct Derived : Base { int kind() override { return 2; } };
__attribute__((noinline)) int kindOf(Base *object) { return object->kind(); }
Base *volatile object;
int main() {
  object = new Derived;
  int first = kindOf(object);
  object = new Base;
  return first != 2 || kindOf(object) != 1;
}
#endif
