// The simulated program's memory: one mapping, at the same address in each run.

#ifndef RBC_LIB_SIMULATOR_ADDRESSSPACE_H
#define RBC_LIB_SIMULATOR_ADDRESSSPACE_H

#include "llvm/Support/Error.h"
#include <sys/types.h>

namespace rbc::machine::space {

constexpr uint64_t PageSize = 4096, MiB = 1 << 20;

// Every byte from Start to End can be read. Each stack grows down towards
// memory that cannot be written.
constexpr uint64_t Start = uint64_t(0x20) << 40;
/// What a silent load reads instead of faulting.
constexpr uint64_t Zeros = Start;
/// Stands for the address of an access whose guard failed.
constexpr uint64_t Nullified = ~uint64_t(0);
/// A function's address is that of its stub, which jumps through a pointer.
constexpr uint64_t Stubs = Start + MiB, StubBytes = 8;
constexpr uint64_t StubPointers = Stubs + 32 * MiB;
constexpr uint64_t StackGuard = StubPointers + 32 * MiB;
constexpr uint64_t Stack = StackGuard + 256 * MiB, StackTop = Stack + 64 * MiB;
/// For the translated code and the libraries.
constexpr uint64_t HostStack = StackTop + MiB;
constexpr uint64_t HostStackTop = HostStack + 512 * MiB;
/// The globals, and then the heap.
constexpr uint64_t Data = HostStackTop;
constexpr uint64_t End = Start + (uint64_t(1) << 38);

constexpr bool contains(uint64_t Address) {
  return Address - Start < End - Start;
}
template <typename T = char> T *at(uint64_t Address) {
  return reinterpret_cast<T *>(Address);
}

/// Maps the memory, for the rest of the process's life.
llvm::Error reserve();
/// Zeroed memory that is never freed; 0 if there is no room.
uint64_t take(uint64_t Bytes, uint64_t Alignment);

/// \p Address if \p Bytes can be read there, and otherwise Zeros.
uint64_t readableOrZeros(uint64_t Address, uint64_t Bytes);

// The system calls, for the program: they change what can be read.
void *mapMemory(void *Address, size_t Bytes, int Protection, int Flags,
                int File, off_t Offset);
int unmapMemory(void *Address, size_t Bytes);
int protectMemory(void *Address, size_t Bytes, int Protection);
void *remapMemory(void *Address, size_t Bytes, size_t NewBytes, int Flags,
                  void *NewAddress);

} // namespace rbc::machine::space

#endif
