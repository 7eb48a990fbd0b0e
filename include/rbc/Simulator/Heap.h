// The simulated program's heap. Its addresses depend only on the program's own
// requests, so cache misses, and whatever hashes a pointer, repeat exactly.
//
// The libraries allocate on the program's behalf too. So a tool that simulates
// must define malloc and its relatives, and send them here.

#ifndef RBC_SIMULATOR_HEAP_H
#define RBC_SIMULATOR_HEAP_H

#include <cstddef>

namespace rbc::machine::heap {

/// Whether the program, or a library that it called, is running.
bool isActive();
/// \p Alignment is a power of two. Returns null when the heap is full.
void *allocate(size_t Bytes, size_t Alignment, bool Zeroed);
bool owns(const void *Pointer);
void release(void *Pointer);
size_t capacity(const void *Pointer);

/// While one exists, memory comes from the program's heap or from the host's.
/// It also keeps the simulator's own work from changing errno.
class Scope {
public:
  enum Owner { Simulator, Program };
  explicit Scope(Owner Of);
  ~Scope();
  Scope(const Scope &) = delete;

private:
  bool WasActive;
  int SavedErrno;
};

} // namespace rbc::machine::heap

#endif
