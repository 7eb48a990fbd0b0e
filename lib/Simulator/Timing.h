// Counts cycles, from the blocks that the program passes through.
//
// A cache miss or a misprediction freezes the whole pipeline, so it only adds
// its penalty. The rest of a pass through a block depends on nothing but the
// exit taken and the pipeline's state on entry. Each such pair is worked out
// once.

#ifndef RBC_LIB_SIMULATOR_TIMING_H
#define RBC_LIB_SIMULATOR_TIMING_H

#include "AddressSpace.h"
#include "BranchTargetBuffer.h"
#include "Cache.h"
#include "Image.h"
#include "rbc/Simulator/Simulator.h"
#include "llvm/ADT/MapVector.h"
#include <deque>

namespace rbc::machine {

class Timing;

/// One way through a block: from its top to a taken exit, or to its end.
struct alignas(64) Path {
  /// The cost of the path after one state of the pipeline.
  struct Memo {
    uint32_t From = ~0u, To = 0, Cycles = 0, Runs = 0;
  };
  /// Translated code calls this as it leaves the block, with the address of
  /// each load and store, and the target of an indirect jump or call.
  using Handler = void(Path *, const uint64_t *Addresses, uint64_t Target);

  // What each pass reads comes first.
  std::array<Memo, 4> Memos;
  Timing *Owner;
  uint32_t FirstLine = 0, EndLine = 0;
  uint32_t NumAccesses = 0;
  /// The address, in instructions, of the last one.
  uint32_t Last = 0;
  uint64_t Mispredicts = 0;
  llvm::SmallVector<uint32_t, 6> NotTaken;
  bool EndsInCall = false;
  /// The accesses whose guards failed.
  uint64_t Nullified = 0;
  uint64_t InstructionMisses = 0, DataMisses = 0;

  Handler *Leave;
  const Routine *In;
  unsigned Block;
  llvm::ArrayRef<Instr> Code;
  /// Whether the last instruction transfers control.
  bool IsTaken;
  /// The library function that it calls directly, if any.
  llvm::StringRef Library;
  /// For the calls that turned out to go to a library.
  uint64_t LibraryCycles = 0;
};

class Timing {
public:
  Timing(llvm::ArrayRef<Routine> Routines, const Image &Loaded,
         const Description &MD, const RunOptions &Opts);

  /// The path over the first \p Length instructions of a block.
  Path &addPath(const Routine &R, unsigned Block, unsigned Length,
                bool IsTaken);
  Statistics statistics();

private:
  enum Ending { Direct, Conditional, Indirect };
  struct Callee {
    unsigned Cycles;
    uint64_t Calls;
  };
  struct Transition {
    uint32_t To;
    Counts Each;
    uint64_t Runs = 0;
  };

  template <Ending Kind, bool IsTraced>
  static void leave(Path *P, const uint64_t *Addresses, uint64_t Target);
  void fetch(Path &P);
  void access(Path &P, const uint64_t *Addresses);
  void callLibrary(Path &P, uint64_t Target);
  template <Ending Kind> Path::Handler *handler() const;
  llvm::StringRef libraryCalledBy(const Instr &Call) const;
  uint64_t relocate(uint64_t Address);
  uint64_t physicalAddress(uint64_t Address) {
    return space::contains(Address) ? Address : relocate(Address);
  }
  uint32_t number(Pipeline State);
  Transition workOut(const Path &P, uint32_t From);
  void settle(Path &P, Path::Memo &M);
  void recall(Path &P, Path::Memo &M);
  void checkpoint();
  void trace(const Path &P, const uint64_t *Addresses, uint64_t Target);

  uint64_t Cycles = 0, NextCheckpoint = 0;
  /// An index into States; 0 is the idle pipeline.
  uint32_t State = 0;
  unsigned MispredictPenalty;
  Cache Instructions, Data;
  BranchTargetBuffer Branches;

  const Image &Loaded;
  const Description &MD;
  const RunOptions &Opts;
  /// In instructions.
  llvm::DenseMap<const machine::Block *, uint32_t> BlockAddresses;
  std::deque<Path> Paths;
  std::vector<Pipeline> States;
  llvm::StringMap<uint32_t> StateNumbers;
  llvm::MapVector<std::pair<Path *, uint32_t>, Transition> Transitions;
  /// The libraries' pages, numbered as they are first touched.
  llvm::DenseMap<uint64_t, uint64_t> Frames;
  /// The library functions that were called indirectly, by address.
  llvm::DenseMap<uint64_t, Callee> Callees;
};

} // namespace rbc::machine

#endif
