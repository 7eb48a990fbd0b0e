// ASan must see the end of a scope in the cold branch of a hot loop.
// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=address %s
int *volatile kept;
volatile int sink;
int main(int argc, char **argv) {
  for (int i = 0; i < 100000; i++)
    if (argc > 1 && i == 9000) {
      { int local = i; kept = &local; }
      sink = *kept;
    }
}
