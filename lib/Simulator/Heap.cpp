// Free lists by size. A block's size, which counts its header, is a multiple
// of 16 with at most four significant bits. The header holds that size.

#include "rbc/Simulator/Heap.h"
#include "AddressSpace.h"
#include "llvm/Support/MathExtras.h"
#include <cerrno>
#include <cstring>

using namespace llvm;
using namespace rbc::machine;

static constexpr uint64_t HeaderBytes = 8, Granule = 16;
static constexpr unsigned SizeBits = 4;

static bool Active;
/// Linked through each block's first word.
static void *FreeLists[64][1 << SizeBits];

static unsigned stepShift(uint64_t Size) {
  return std::max(Log2_64(Granule), bit_width(Size | Granule) - SizeBits);
}

static void *&freeList(uint64_t Size) {
  return FreeLists[stepShift(Size)][Size >> stepShift(Size)];
}

static uint64_t &header(const void *Pointer) {
  return *space::at<uint64_t>(reinterpret_cast<uintptr_t>(Pointer) -
                              HeaderBytes);
}

bool heap::isActive() { return Active; }

bool heap::owns(const void *Pointer) {
  return space::contains(reinterpret_cast<uintptr_t>(Pointer));
}

size_t heap::capacity(const void *Pointer) {
  return header(Pointer) - HeaderBytes;
}

void *heap::allocate(size_t Bytes, size_t Alignment, bool Zeroed) {
  if (std::max(Bytes, Alignment) > space::End - space::Start)
    return nullptr;
  uint64_t Size = Bytes + HeaderBytes;
  Size = alignTo(Size, uint64_t(1) << stepShift(Size));
  void *&Head = freeList(Size);
  if (Head && reinterpret_cast<uintptr_t>(Head) % Alignment == 0) {
    void *Block = std::exchange(Head, *static_cast<void **>(Head));
    return Zeroed ? memset(Block, 0, Bytes) : Block;
  }
  space::take(HeaderBytes, 1);
  void *Block = space::at(
      space::take(Size - HeaderBytes, std::max<uint64_t>(Alignment, Granule)));
  if (Block)
    header(Block) = Size;
  return Block;
}

void heap::release(void *Pointer) {
  *static_cast<void **>(Pointer) =
      std::exchange(freeList(header(Pointer)), Pointer);
}

heap::Scope::Scope(Owner Of)
    : WasActive(std::exchange(Active, Of == Program)), SavedErrno(errno) {}

heap::Scope::~Scope() {
  Active = WasActive;
  errno = SavedErrno;
}
