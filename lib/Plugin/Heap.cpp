#include "Heap.h"
#include "llvm/Support/Process.h"
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

using namespace llvm;

static bool isLimited(int Resource) {
  rlimit Limit;
  return getrlimit(Resource, &Limit) || Limit.rlim_cur != RLIM_INFINITY;
}

void rbc::growHeapInHugePages() {
  if (isLimited(RLIMIT_AS) || isLimited(RLIMIT_DATA) ||
      getenv("GLIBC_TUNABLES"))
    return;
#ifdef __GLIBC__
  constexpr int Step = 30 << 20;
  mallopt(M_MMAP_THRESHOLD, Step + (1 << 20));
  mallopt(M_TOP_PAD, 2 * Step);
  if (void *Next = aligned_alloc(sys::Process::getPageSizeEstimate(), Step)) {
    madvise(Next, Step, MADV_HUGEPAGE);
    free(Next);
  }
#endif
}
