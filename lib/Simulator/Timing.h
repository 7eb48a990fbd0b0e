// Counts cycles, from the blocks that the program passes through.
//
// A cache miss or a misprediction stops the whole pipeline, either at once or
// when an instruction needs the missing value. So it only adds cycles. The rest
// of a pass through a block depends on nothing but the exit taken and the
// pipeline's state on entry, and each such pair is worked out once.

#ifndef RBC_LIB_SIMULATOR_TIMING_H
#define RBC_LIB_SIMULATOR_TIMING_H

#include "AddressSpace.h"
#include "BranchTargetBuffer.h"
#include "Image.h"
#include "MemorySystem.h"
#include "PendingLoads.h"
#include "Predictors.h"
#include "rbc/Simulator/Simulator.h"
#include <deque>

namespace rbc::machine {

class Timing;
struct Path;

/// What the timing model needs of an instruction.
struct Step {
  enum Kind : uint8_t { Plain, Load, Store, Branch, Transfer };
  Kind Is;
  /// Whether the instruction cache must be asked for it.
  bool StartsLine;
  uint8_t NumRegisters;
  /// How far it is to the next step that is not plain, or that starts a line.
  uint8_t Skip;
  /// In BlockTiming::Registers: those that it writes, and then those it reads.
  uint32_t FirstRegister;
  /// The same, by PendingLoads::maskOf().
  uint64_t Registers;
};

struct BlockTiming {
  const Routine *In;
  unsigned Number;
  /// In instructions.
  uint32_t Address;
  std::vector<Step> Steps;
  std::vector<uint16_t> Registers;
  struct Access {
    /// The address of the load or store.
    uint32_t Site;
    Cache::Allows Needs;
  };
  std::vector<Access> Accesses;
  /// By instruction: all that Transition::Each does not have.
  std::vector<EventCounts> Counted;

  llvm::ArrayRef<uint16_t> registersOf(unsigned Position) const {
    return {Registers.data() + Steps[Position].FirstRegister,
            Steps[Position].NumRegisters};
  }
};

/// A path from one state of the pipeline, apart from misses and mispredictions.
struct Transition {
  struct Issue {
    /// Counted from the last instruction before the path.
    uint32_t Cycle;
    uint16_t BranchStalls, OperandStalls, UnitStalls;
  };

  const Path *Along;
  uint32_t From, To;
  std::vector<Issue> Issues;
  Counts Each;
  uint64_t Runs = 0;
};

struct LibraryFunction {
  unsigned CyclesPerCall;
  LibraryUse Use = {};
};
using LibraryEntry = llvm::StringMapEntry<LibraryFunction>;

/// One way through a block: from its top to a taken exit, or to its end.
struct alignas(64) Path {
  /// The part of a Transition that each pass needs.
  struct Memo {
    uint32_t From = ~0u, To = 0, Cycles = 0, Runs = 0;
  };
  struct Branch {
    uint32_t Address;
    uint64_t Mispredicts = 0;
  };
  /// Translated code calls this as it leaves the block, with the address of
  /// each load and store, and the target of an indirect jump, call or return.
  using Handler = void(Path *, const uint64_t *Addresses, uint64_t Target);
  static constexpr unsigned NumMemos = 4;

  // What each pass reads comes first.
  std::array<Memo, NumMemos> Memos;
  Timing *Owner;
  /// The lines of the instruction cache that a fast pass touches.
  uint32_t FirstLine = 0, EndLine = 0;
  /// Those of all its steps.
  uint64_t Registers = 0;
  /// Empty on a machine without a data cache.
  llvm::ArrayRef<BlockTiming::Access> Accesses;
  /// The address, in instructions, of the last one.
  uint32_t Last = 0;
  /// How often a fast pass has mispredicted the last instruction, and how often
  /// it has taken that from the return stack.
  uint64_t Mispredicts = 0, PredictedReturns = 0;
  /// The branches that it passes.
  llvm::SmallVector<Branch, 2> NotTaken;

  std::array<Transition *, NumMemos> Transitions = {};
  BlockTiming *Block;
  llvm::ArrayRef<Instr> Code;
  /// Whether the last instruction transfers control.
  bool IsTaken;
  /// Whether that is a call which uses the return stack, if it stays within the
  /// program.
  bool PushesReturn = false;
  bool HasRun = false;
  /// The library function that it calls directly, if any.
  LibraryEntry *Library = nullptr;
  Handler *Leave;
};

class Timing {
public:
  Timing(llvm::ArrayRef<Routine> Routines, const Image &Loaded,
         const Description &MD, const RunOptions &Opts);

  /// The path over the first \p Length instructions of a block.
  Path &addPath(const Routine &R, unsigned Block, unsigned Length,
                bool IsTaken);
  /// Charges the library function that was called last for its bytes.
  void libraryTouched(llvm::ArrayRef<MemoryRange> Ranges);
  Statistics statistics();

  // With RunOptions::MeasuresFunctions, translated code calls these with the
  // address of its host frame: on entering a measured function, and whenever
  // the frames at lower addresses have ended.
  static void enterMeasured(Timing *T, uint64_t Frame);
  static void resumeFrame(Timing *T, uint64_t Frame);

  /// On a machine with a return stack: where the routine that is being entered
  /// will return to; 0 if that is in a library.
  uint64_t Link = 0;

private:
  /// How a path ends. Without a return stack, direct calls and returns are
  /// Direct.
  enum Ending {
    Direct,
    Conditional,
    IndirectJump,
    Call,
    IndirectCall,
    LibraryCall,
    Return
  };

  // Timing.cpp: paths, and their transitions.
  BlockTiming &timingOf(const Routine &R, unsigned Number);
  LibraryEntry &libraryFunction(llvm::StringRef Name);
  LibraryEntry *libraryCalledBy(const Instr &Call);
  uint32_t number(Pipeline State);
  Transition computeTransition(const Path &P, uint32_t From);
  void loadMemo(Path &P, unsigned Memo);
  void flushMemos();
  void checkpoint();
  void updateMeasuring() {
    IsMeasuring = (!HasMarkers || IsBetweenMarkers) &&
                  (!Opts.MeasuresFunctions || MeasuredFrame);
  }

  // TimingFast.cpp: the usual pass.
  bool hasMemo(const Path &P) const {
    return P.Memos[State % Path::NumMemos].From == State;
  }
  bool touchCode(const Path &P);
  template <Predictor Predicts, Ending Kind>
  void finishFast(Path &P, uint64_t Target, unsigned Predicted);
  void missSimply(Path &P, const uint64_t *Addresses, unsigned FirstAccess);
  template <MemoryKind Caches>
  unsigned timeAccesses(Path &P, const uint64_t *Addresses,
                        unsigned FirstAccess);
  template <MemoryKind Caches, Predictor Predicts, Ending Kind>
  static void passWithStalls(Path *P, const uint64_t *Addresses,
                             uint64_t Target, unsigned FirstAccess);
  static void passWithoutMemo(Path *P, const uint64_t *Addresses,
                              uint64_t Target);
  template <MemoryKind Caches, Predictor Predicts, Ending Kind>
  static void passFast(Path *P, const uint64_t *Addresses, uint64_t Target);
  Ending endingOf(const Path &P) const;
  Path::Handler *handlerFor(const Path &P) const;

  // TimingSteps.cpp: any pass on any machine, one instruction after another.
  static void passInSteps(Path *P, const uint64_t *Addresses, uint64_t Target);
  template <bool IsObserved>
  void takeSteps(Path &P, const uint64_t *Addresses, uint64_t Target);
  [[gnu::always_inline]] void access(const BlockTiming &B, unsigned Position,
                                     uint64_t Address, uint64_t &Now,
                                     EventCounts &Counted) {
    bool IsLoad = B.Steps[Position].Is == Step::Load;
    uint64_t Arrival =
        Memory.access(Address, !IsLoad, B.Address + Position, Now, Counted);
    if (LLVM_UNLIKELY(Arrival > Now) && IsLoad)
      Pending.add(B.registersOf(Position).front(),
                  Arrival + MD.operation(OpClass::Load).Latency, Now);
  }
  [[gnu::always_inline]] bool mispredictsBranch(Predictor Predicts,
                                                const Path &P, uint32_t Address,
                                                bool IsTaken) {
    if (Predicts == Predictor::Tournament)
      return History.tournament(Address, IsTaken);
    if (Predicts == Predictor::Gshare)
      return History.gshare(Address, IsTaken);
    if (Predicts == Predictor::Btb)
      return IsTaken ? Branches.taken(Address) : Branches.notTaken(Address);
    uint32_t First = P.Block->Address;
    return Predicts == Predictor::Static &&
           IsTaken != (targetOf(P, P.Code[Address - First]) <= First);
  }
  bool mispredictsTarget(Predictor Predicts, const Path &P, uint64_t Target) {
    return Predicts == Predictor::Static ||
           (Predicts != Predictor::Perfect && Branches.wentTo(P.Last, Target));
  }
  void pushReturnAddress(const Path &P) {
    if (P.PushesReturn)
      Returns.push(Link = (uint64_t(P.Last) + 1) * InstructionBytes);
  }
  void transfer(const Path &P, uint64_t Target, uint64_t &Now,
                EventCounts &Counted);
  void callLibrary(LibraryEntry &Callee, uint32_t Site, uint64_t &Now,
                   EventCounts &Counted);
  LibraryEntry *libraryAt(uint64_t Target);
  void observe(Executed E, const Path &P, const Transition &T, uint64_t Target);
  void touchRange(MemoryRange Range, uint32_t Site, uint32_t &SpareBytes);
  uint64_t relocate(uint64_t Address);
  uint64_t physicalAddress(uint64_t Address) {
    return LLVM_LIKELY(space::contains(Address)) ? Address : relocate(Address);
  }
  uint32_t targetOf(const Path &P, const Instr &Branch) const {
    return BlockAddresses.at(&P.Block->In->Blocks[Branch.Target]);
  }

  uint64_t Cycles = 0, NextCheckpoint = 0;
  /// An index into States; 0 is the idle pipeline.
  uint32_t State = 0;
  unsigned MispredictPenalty;
  BranchTargetBuffer Branches;
  HistoryPredictor History;
  ReturnStack Returns;
  MemorySystem Memory;
  PendingLoads Pending;

  /// The latest call of a library function.
  struct {
    LibraryUse *Use;
    EventCounts *Counted;
    uint32_t Site;
  } Calling = {};

  bool IsMeasuring = true, HasMarkers, IsBetweenMarkers = false;
  /// The outermost frame of a measured function; 0 if there is none.
  uint64_t MeasuredFrame = 0;
  /// These count what is not measured.
  EventCounts IgnoredCounts;
  LibraryUse IgnoredUse;

  const Image &Loaded;
  const Description &MD;
  const RunOptions &Opts;
  /// In instructions.
  llvm::DenseMap<const machine::Block *, uint32_t> BlockAddresses;
  /// Whether the whole program fits the instruction cache.
  bool CodeFits = true;
  std::map<std::pair<const Routine *, unsigned>, BlockTiming> Blocks;
  std::deque<Path> Paths;
  std::vector<Pipeline> States;
  llvm::StringMap<uint32_t> StateNumbers;
  std::deque<Transition> Transitions;
  llvm::DenseMap<std::pair<Path *, uint32_t>, Transition *> KnownTransitions;
  /// The libraries' pages, numbered as they are first touched.
  llvm::DenseMap<uint64_t, uint64_t> Frames;
  llvm::StringMap<LibraryFunction> Library;
  llvm::DenseMap<uint64_t, LibraryEntry *> LibraryByAddress;
};

} // namespace rbc::machine

#endif
