#include "AddressSpace.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MathExtras.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace rbc::machine;
using namespace rbc::machine::space;

static constexpr uint64_t UserSpaceEnd = uint64_t(1) << 47;

static uint64_t FirstFree = Data;
/// Nothing is mapped below this. Most wild addresses are small numbers.
static uint64_t LowestMapped;
/// Pages outside the program's memory that were found readable.
static std::array<uint64_t, 256> KnownPages;

Error space::reserve() {
  if (mmap(at(Start), End - Start, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE,
           -1, 0) != at(Start) ||
      mprotect(at(Zeros), Stubs - Zeros, PROT_READ) ||
      mprotect(at(StackGuard), Stack - StackGuard, PROT_READ) ||
      mprotect(at(StackTop), HostStack - StackTop, PROT_READ))
    return createStringError(
        "cannot reserve 256 GiB of address space for the program: " +
        sys::StrError());
  // A simulator that is not position-independent lies near address 0.
  LowestMapped = reinterpret_cast<uintptr_t>(&FirstFree) < Start ? 0 : Start;
  LowestMapped = std::max(LowestMapped, PageSize);
  return Error::success();
}

uint64_t space::take(uint64_t Bytes, uint64_t Alignment) {
  uint64_t Address = alignTo(FirstFree, Alignment);
  if (Address > End || Bytes > End - Address)
    return 0;
  FirstFree = Address + Bytes;
  return Address;
}

static bool isReadable(uint64_t Address) {
  uint64_t Page = Address / PageSize;
  uint64_t &Known = KnownPages[Page % KnownPages.size()];
  if (Known == Page)
    return true;
  // The kernel reads the mask before it rejects the request. This asks without
  // a signal handler, which the program might replace.
  int SavedErrno = errno;
  syscall(SYS_rt_sigprocmask, -1, Page * PageSize, nullptr, sizeof(uint64_t));
  if (std::exchange(errno, SavedErrno) == EFAULT)
    return false;
  Known = Page;
  return true;
}

[[gnu::noinline]] static uint64_t probe(uint64_t Address, uint64_t Bytes) {
  return Address >= LowestMapped && Address < UserSpaceEnd &&
                 isReadable(Address) && isReadable(Address + Bytes - 1)
             ? Address
             : Zeros;
}

uint64_t space::readableOrZeros(uint64_t Address, uint64_t Bytes) {
  return LLVM_LIKELY(Address - Start < End - Start - sizeof(uint64_t))
             ? Address
             : probe(Address, Bytes);
}

static void *noteMapping(void *Address) {
  KnownPages = {};
  LowestMapped = std::clamp<uint64_t>(reinterpret_cast<uintptr_t>(Address),
                                      PageSize, LowestMapped);
  return Address;
}

void *space::mapMemory(void *Address, size_t Bytes, int Protection, int Flags,
                       int File, off_t Offset) {
  return noteMapping(mmap(Address, Bytes, Protection, Flags, File, Offset));
}

int space::unmapMemory(void *Address, size_t Bytes) {
  KnownPages = {};
  return munmap(Address, Bytes);
}

int space::protectMemory(void *Address, size_t Bytes, int Protection) {
  KnownPages = {};
  // A guard page in the heap must not make a silent load fault.
  bool IsOwn = contains(reinterpret_cast<uintptr_t>(Address));
  return mprotect(Address, Bytes, Protection | (IsOwn ? PROT_READ : 0));
}

void *space::remapMemory(void *Address, size_t Bytes, size_t NewBytes,
                         int Flags, void *NewAddress) {
  return noteMapping(mremap(Address, Bytes, NewBytes, Flags, NewAddress));
}
