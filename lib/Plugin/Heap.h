// Tunes the allocator of the compiler that has loaded the plugin.

#ifndef RBC_LIB_PLUGIN_HEAP_H
#define RBC_LIB_PLUGIN_HEAP_H

namespace rbc {

/// By default glibc grows the heap in small steps and small pages, which takes
/// the kernel's time. Pages that are never touched cost nothing, unless the
/// address space is limited.
void growHeapInHugePages();

} // namespace rbc

#endif
