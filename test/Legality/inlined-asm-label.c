// RUN: %like-stock %t %rbc-clang -- %s
// Stock clang leaves this function out of line, so its label is defined once.
volatile int sink;
#define TEN sink++; sink++; sink++; sink++; sink++; sink++; sink++; sink++; sink++; sink++;
#define MANY TEN TEN TEN TEN TEN TEN TEN TEN
void marked(void) { MANY MANY MANY __asm__ volatile("only_once:"); }
int main(int argc, char **argv) { for (int i = 0; i < 1000 * argc; i++) marked(); }
