// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=undefined -fno-sanitize-recover=all %s
__attribute__((noinline)) int rarely(int x) { return x * 0x7fffffff; }
int main(int argc, char **argv) { return argc > 1 && rarely(argc) == 1; }
