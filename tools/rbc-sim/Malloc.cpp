// Replaces malloc for the whole process, so that what a library allocates for
// the simulated program comes from that program's heap. The simulator's own
// memory still comes from the C library.

#include "rbc/Simulator/Heap.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Compiler.h"
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>

// AddressSanitizer has replaced malloc already.
#if !LLVM_ADDRESS_SANITIZER_BUILD

using namespace rbc::machine;

static void *fromProgramHeap(size_t Bytes, size_t Alignment = 1,
                             bool Zeroed = false) {
  void *Block = heap::allocate(Bytes, llvm::bit_ceil(Alignment), Zeroed);
  if (!Block)
    errno = ENOMEM;
  return Block;
}

// The C library fixes these names.
// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);

void *malloc(size_t Bytes) noexcept {
  return heap::isActive() ? fromProgramHeap(Bytes) : __libc_malloc(Bytes);
}

void *calloc(size_t Count, size_t Size) noexcept {
  size_t Bytes;
  return heap::isActive() && !__builtin_mul_overflow(Count, Size, &Bytes)
             ? fromProgramHeap(Bytes, 1, /*Zeroed=*/true)
             : __libc_calloc(Count, Size);
}

void *memalign(size_t Alignment, size_t Bytes) noexcept {
  return heap::isActive() ? fromProgramHeap(Bytes, Alignment)
                          : __libc_memalign(Alignment, Bytes);
}

void *aligned_alloc(size_t Alignment, size_t Bytes) noexcept {
  return memalign(Alignment, Bytes);
}

int posix_memalign(void **Result, size_t Alignment, size_t Bytes) noexcept {
  if (Alignment < sizeof(void *) || !llvm::has_single_bit(Alignment))
    return EINVAL;
  void *Block = memalign(Alignment, Bytes);
  if (!Block)
    return ENOMEM;
  *Result = Block;
  return 0;
}

void free(void *Block) noexcept {
  heap::owns(Block) ? heap::release(Block) : __libc_free(Block);
}

void *realloc(void *Block, size_t Bytes) noexcept {
  if (!heap::owns(Block))
    return Block ? __libc_realloc(Block, Bytes) : malloc(Bytes);
  size_t Capacity = heap::capacity(Block);
  if (Bytes && Bytes <= Capacity && Bytes >= Capacity / 2)
    return Block;
  void *Moved = Bytes ? fromProgramHeap(Bytes) : nullptr;
  if (Moved)
    memcpy(Moved, Block, std::min(Bytes, Capacity));
  if (Moved || !Bytes)
    heap::release(Block);
  return Moved;
}

size_t malloc_usable_size(void *Block) noexcept {
  if (heap::owns(Block))
    return heap::capacity(Block);
  return reinterpret_cast<size_t (*)(void *)>(
      dlsym(RTLD_NEXT, "malloc_usable_size"))(Block);
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

#endif
