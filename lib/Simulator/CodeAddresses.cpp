#include "CodeAddresses.h"
#include "llvm/IR/Function.h"
#include <cmath>

using namespace llvm;
using namespace rbc::machine;

/// In instructions.
static constexpr unsigned RoutineAlignment = 4;

DenseMap<const Block *, uint32_t>
rbc::machine::placeCode(ArrayRef<Routine> Routines) {
  /// Blocks that fall through to one another.
  struct Chain {
    ArrayRef<Block> Blocks;
    bool IsEntry;
    /// The order of magnitude of its hottest block's count. Within one
    /// magnitude the order stays, which keeps a routine's loops going backward.
    int Magnitude;
  };
  std::vector<Chain> Chains;
  for (const Routine &R : Routines) {
    std::optional<Function::ProfileCount> Calls = R.Source->getEntryCount();
    for (ArrayRef<Block> Rest = R.Blocks; !Rest.empty();) {
      size_t Length = 1;
      double Hottest = Rest.front().Frequency;
      for (; Rest[Length - 1].Next != NoBlock; ++Length)
        Hottest = std::max(Hottest, Rest[Length].Frequency);
      double Count = Calls ? Hottest * Calls->getCount() : 0;
      Chains.push_back(
          {Rest.take_front(Length), Rest.data() == R.Blocks.data(),
           Count >= 1 ? 1 + int(std::log10(std::min(Count, 1e30))) : 0});
      Rest = Rest.drop_front(Length);
    }
  }
  stable_sort(Chains,
              [](auto &A, auto &B) { return A.Magnitude > B.Magnitude; });

  DenseMap<const Block *, uint32_t> Addresses;
  uint32_t Address = 0;
  for (const Chain &C : Chains) {
    if (C.IsEntry)
      Address = alignTo(Address, RoutineAlignment);
    for (const Block &B : C.Blocks)
      Addresses[&B] = std::exchange(Address, Address + B.Code.size());
  }
  return Addresses;
}
