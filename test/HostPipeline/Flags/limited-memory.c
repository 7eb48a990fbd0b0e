// The plugin's larger steps for the heap take no address space where that is limited.
// UNSUPPORTED: sanitized
// RUN: %python %S/Inputs/least-memory.py %rbc-clang -O2 -c %s -o %t.o
int main(void) { return 0; }
