// A machine, as the files in mdes/ describe it. The compiler and the simulator
// both read this one model.

#ifndef RBC_MACHINE_DESCRIPTION_H
#define RBC_MACHINE_DESCRIPTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <array>
#include <string>
#include <vector>

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace rbc::machine {

/// Instructions of one class have the same timing.
enum class OpClass : uint8_t {
  Alu,
  Multiply,
  Divide,
  FloatAdd,
  FloatMultiply,
  FloatDivide,
  Load,
  Store,
  Branch,
  Complex, ///< Vectors, wide numbers, atomics and the like.
};
constexpr unsigned NumOpClasses = unsigned(OpClass::Complex) + 1;
llvm::StringRef nameOf(OpClass Class);

struct Unit {
  std::string Name;
  unsigned Count = 0;
};

/// One unit of the kind Units[Unit] is busy, Cycle cycles after issue.
struct UnitUse {
  unsigned Unit, Cycle;
};
using Reservation = llvm::SmallVector<UnitUse, 2>;

struct Operation {
  /// Cycles from issue until the result can be read.
  unsigned Latency = 1;
  /// Cycles from issue until each operand is read; 0 for those not listed.
  llvm::SmallVector<unsigned, 3> Reads;
  /// An instruction takes the first of these that is free.
  std::vector<Reservation> Alternatives;

  unsigned readCycle(unsigned Operand) const {
    return Operand < Reads.size() ? Reads[Operand] : 0;
  }
};

struct CacheShape {
  /// In bytes. A cache of size 0 always hits.
  unsigned Size = 0, Line = 0;
  unsigned Ways = 0;
  /// The cycles for a miss, and for evicting a line that has been written.
  unsigned Penalty = 0, WriteBack = 0;
};

enum class Predictor { Perfect, Static, Btb, Gshare, Tournament };
enum class Prefetcher { None, NextLine, Stride };
enum class Speculation { None, Restricted, General, Sentinel };
enum class Predication { None, ConditionalMove, Full };
enum class Pipelining { None, Modulo, Always };

constexpr unsigned MaxRegistersPerFile = 256;
constexpr llvm::StringLiteral DefaultMachine = "impact-4";

struct Description {
  std::string Name;
  /// The version of the format whose defaults it has.
  unsigned Version = 0;
  unsigned IssueWidth = 0;
  std::vector<Unit> Units;
  std::array<Operation, NumOpClasses> Operations;
  unsigned IntegerRegisters = 0, FloatRegisters = 0;

  /// Addressing modes besides register + offset.
  bool Indexed = false, Scaled = false, Absolute = false;
  unsigned OperandBits = 0, OffsetBits = 0;

  /// Cycles in which nothing issues after a taken branch.
  unsigned BranchSlots = 0;
  Predictor Predicts = Predictor::Perfect;
  unsigned PredictorEntries = 0, MispredictPenalty = 0;
  unsigned HistoryBits = 0;
  /// With 0, every return is predicted.
  unsigned ReturnStackEntries = 0;

  CacheShape InstructionCache, DataCache, Level2Cache;
  /// How many data misses may be under way while the pipeline goes on.
  unsigned OutstandingMisses = 0;
  Prefetcher Prefetches = Prefetcher::None;
  unsigned PrefetchDistance = 0;

  Speculation Speculates = Speculation::None;
  Predication Predicates = Predication::None;
  Pipelining Pipelines = Pipelining::None;

  /// Cycles for a call of a library function, by its name or `default`.
  llvm::StringMap<unsigned> LibraryCycles;
  /// How fast memory and string functions read and write. With 0 they cost the
  /// same for any length, and bypass the caches.
  unsigned LibraryBytesPerCycle = 0;

  const Operation &operation(OpClass Class) const {
    return Operations[unsigned(Class)];
  }
  /// The cycles from the issue of a \p Def to that of a \p User, which reads
  /// its result as operand number \p Position.
  unsigned latency(OpClass Def, OpClass User, unsigned Position) const {
    unsigned Ready = operation(Def).Latency;
    return Ready - std::min(Ready, operation(User).readCycle(Position));
  }
  unsigned libraryCycles(llvm::StringRef Function) const;
  /// The most instructions a cycle that the units allow, whatever the width.
  unsigned unitLimit() const;

  /// Writes every field, as a description that load() accepts.
  void writeJSON(llvm::json::OStream &J) const;

  /// Reads a shipped machine or a file, then applies \p Overrides, which have
  /// the form `caches.data.size=4096`.
  static llvm::Expected<Description>
  load(llvm::StringRef NameOrPath, llvm::ArrayRef<std::string> Overrides = {});
};

} // namespace rbc::machine

#endif
