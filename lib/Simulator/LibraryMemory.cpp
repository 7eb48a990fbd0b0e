// The ranges are the least that a function needs, one byte at a time, so they
// do not depend on the host's C library. They are worked out after the call,
// when a bad argument has had its fault.

#include "LibraryMemory.h"
#include "AddressSpace.h"
#include "rbc/Simulator/Heap.h"
#include "llvm/ADT/StringExtras.h"
#include <cstring>
#include <cwchar>

using namespace llvm;
using namespace rbc::machine;

namespace {

/// The first arguments, and the result.
struct Call {
  uint64_t A, B, C, D, Result;
};
using Ranges = SmallVector<MemoryRange, 3>;

struct MemoryFunction {
  StringLiteral Name;
  Ranges (*Touches)(Call);
};

} // namespace

static constexpr uint64_t Unbounded = uint64_t(1) << 47;

static MemoryRange reads(uint64_t At, uint64_t Bytes) {
  return {At, Bytes, false};
}
static MemoryRange writes(uint64_t At, uint64_t Bytes) {
  return {At, Bytes, true};
}
static uint64_t length(uint64_t Text, uint64_t Limit = Unbounded) {
  return strnlen(space::at(Text), Limit);
}
/// With its terminator, if that is within \p Limit.
static MemoryRange readsText(uint64_t Text, uint64_t Limit = Unbounded) {
  return reads(Text, std::min(length(Text, Limit) + 1, Limit));
}
/// Up to the byte that a search found; if it found none, the whole text.
static MemoryRange readsUpTo(uint64_t Found, uint64_t Text) {
  return Found ? reads(Text, Found - Text + 1) : readsText(Text);
}

static Ranges copies(Call X) { return {reads(X.B, X.C), writes(X.A, X.C)}; }
static Ranges fills(Call X) { return {writes(X.A, X.C)}; }
static Ranges clears(Call X) { return {writes(X.A, X.B)}; }
static Ranges copiesWide(Call X) {
  X.C *= sizeof(wchar_t);
  return copies(X);
}
static Ranges copiesText(Call X) {
  return {readsText(X.B), writes(X.A, length(X.B) + 1)};
}
static Ranges copiesPaddedText(Call X) {
  return {readsText(X.B, X.C), writes(X.A, X.C)};
}
static Ranges appendsAtMost(Call X, uint64_t Limit) {
  uint64_t Added = length(X.B, Limit), Kept = length(X.A) - Added;
  return {reads(X.A, Kept + 1), readsText(X.B, Limit),
          writes(X.A + Kept, Added + 1)};
}
static Ranges appends(Call X) { return appendsAtMost(X, Unbounded); }
static Ranges duplicatesAtMost(Call X, uint64_t Limit) {
  return {readsText(X.A, Limit),
          writes(X.Result, X.Result ? length(X.Result) + 1 : 0)};
}

/// Both arguments, up to the first pair of bytes that ends the comparison.
template <typename EndsT>
static Ranges comparesUntil(Call X, uint64_t Limit, EndsT Ends) {
  const char *Left = space::at(X.A), *Right = space::at(X.B);
  uint64_t Bytes = 0;
  for (bool Ended = false; !Ended && Bytes != Limit; ++Bytes)
    Ended = Ends(Left[Bytes], Right[Bytes]);
  return {reads(X.A, Bytes), reads(X.B, Bytes)};
}
static bool endsText(char A, char B) { return A != B || !A; }
static bool endsCaseless(char A, char B) {
  return endsText(toLower(A), toLower(B));
}
static Ranges comparesBytes(Call X) {
  if (int(X.Result) == 0)
    return {reads(X.A, X.C), reads(X.B, X.C)};
  return comparesUntil(X, X.C, std::not_equal_to());
}
static Ranges comparesText(Call X) {
  return comparesUntil(X, Unbounded, endsText);
}

static Ranges findsByte(Call X) { return {readsUpTo(X.Result, X.A)}; }
static Ranges spans(Call X) {
  return {readsText(X.B), reads(X.A, X.Result + 1)};
}

static Ranges reallocates(Call X) {
  if (!X.Result || X.Result == X.A || !heap::owns(space::at(X.A)))
    return {};
  // A freed block keeps its header.
  uint64_t Bytes = std::min(X.B, heap::capacity(space::at(X.A)));
  return {reads(X.A, Bytes), writes(X.Result, Bytes)};
}

static constexpr MemoryFunction Functions[] = {
    {"memcpy", copies},
    {"memmove", copies},
    {"mempcpy", copies},
    {"__memcpy_chk", copies},
    {"__memmove_chk", copies},
    {"wmemcpy", copiesWide},
    {"wmemmove", copiesWide},
    {"bcopy", [](Call X) { return Ranges{reads(X.A, X.C), writes(X.B, X.C)}; }},
    {"memset", fills},
    {"__memset_chk", fills},
    {"wmemset",
     [](Call X) { return Ranges{writes(X.A, X.C * sizeof(wchar_t))}; }},
    {"bzero", clears},
    {"explicit_bzero", clears},
    {"strcpy", copiesText},
    {"stpcpy", copiesText},
    {"__strcpy_chk", copiesText},
    {"__stpcpy_chk", copiesText},
    {"strncpy", copiesPaddedText},
    {"stpncpy", copiesPaddedText},
    {"__strncpy_chk", copiesPaddedText},
    {"strcat", appends},
    {"__strcat_chk", appends},
    {"strncat", [](Call X) { return appendsAtMost(X, X.C); }},
    {"strdup", [](Call X) { return duplicatesAtMost(X, Unbounded); }},
    {"strndup", [](Call X) { return duplicatesAtMost(X, X.B); }},
    {"memcmp", comparesBytes},
    {"bcmp", comparesBytes},
    {"strcmp", comparesText},
    {"strcoll", comparesText},
    {"strncmp", [](Call X) { return comparesUntil(X, X.C, endsText); }},
    {"strcasecmp",
     [](Call X) { return comparesUntil(X, Unbounded, endsCaseless); }},
    {"strncasecmp", [](Call X) { return comparesUntil(X, X.C, endsCaseless); }},
    {"strlen", [](Call X) { return Ranges{reads(X.A, X.Result + 1)}; }},
    {"strnlen", [](Call X) { return Ranges{readsText(X.A, X.B)}; }},
    {"wcslen",
     [](Call X) {
       return Ranges{reads(X.A, (X.Result + 1) * sizeof(wchar_t))};
     }},
    {"strchr", findsByte},
    {"strchrnul", findsByte},
    {"rawmemchr", findsByte},
    {"strrchr", [](Call X) { return Ranges{readsText(X.A)}; }},
    {"memchr",
     [](Call X) {
       return Ranges{X.Result ? readsUpTo(X.Result, X.A) : reads(X.A, X.C)};
     }},
    {"memrchr",
     [](Call X) {
       uint64_t From = X.Result ? X.Result : X.A;
       return Ranges{reads(From, X.A + X.C - From)};
     }},
    {"strspn", spans},
    {"strcspn", spans},
    {"strpbrk",
     [](Call X) { return Ranges{readsText(X.B), readsUpTo(X.Result, X.A)}; }},
    {"strstr",
     [](Call X) {
       return Ranges{readsText(X.B),
                     X.Result ? reads(X.A, X.Result - X.A + length(X.B))
                              : readsText(X.A)};
     }},
    {"memmem",
     [](Call X) {
       return Ranges{reads(X.C, X.D),
                     reads(X.A, X.Result ? X.Result - X.A + X.D : X.B)};
     }},
    {"calloc",
     [](Call X) { return Ranges{writes(X.Result, X.Result ? X.A * X.B : 0)}; }},
    {"realloc", reallocates},
};
static constexpr size_t NumFunctions = std::size(Functions);

/// All of these take at most four integers or pointers, which the host passes
/// in the same registers whatever their types.
using HostFunction = uint64_t(uint64_t, uint64_t, uint64_t, uint64_t);

// The wrappers have no parameter to pass these in.
static std::array<HostFunction *, NumFunctions> Wrapped;
static std::function<void(ArrayRef<MemoryRange>)> Report;

template <size_t Index>
static uint64_t wrapper(uint64_t A, uint64_t B, uint64_t C, uint64_t D) {
  uint64_t Result = Wrapped[Index](A, B, C, D);
  Report(Functions[Index].Touches({A, B, C, D, Result}));
  return Result;
}

template <size_t... Indices>
static HostFunction *wrapperAt(size_t Index, std::index_sequence<Indices...>) {
  return std::array{wrapper<Indices>...}[Index];
}

uint64_t library::wrap(StringRef Name, uint64_t Address) {
  size_t Index =
      find_if(Functions,
              [&](const MemoryFunction &F) { return F.Name == Name; }) -
      Functions;
  if (Index == NumFunctions || !Address)
    return Address;
  Wrapped[Index] = space::at<HostFunction>(Address);
  return reinterpret_cast<uint64_t>(
      wrapperAt(Index, std::make_index_sequence<NumFunctions>()));
}

void library::reportTo(std::function<void(ArrayRef<MemoryRange>)> Listener) {
  Report = std::move(Listener);
}
