// Registers, the calling convention, and how IR values are spread over them.

#ifndef RBC_MACHINE_REGISTERS_H
#define RBC_MACHINE_REGISTERS_H

#include "rbc/Machine/Description.h"

namespace llvm {
class DataLayout;
class Type;
class Use;
} // namespace llvm

namespace rbc::machine {

enum RegFile : unsigned { IntegerFile, FloatFile };
constexpr unsigned NumFiles = 2;

/// A register of 64 bits. The files take turns, and the physical registers come
/// before the virtual ones, so a register can index a table.
using Reg = unsigned;
constexpr Reg FirstVirtual = MaxRegistersPerFile * NumFiles;
constexpr Reg makeReg(RegFile File, unsigned Index) {
  return Index * NumFiles + File;
}
constexpr RegFile fileOf(Reg R) { return RegFile(R % NumFiles); }
constexpr unsigned indexOf(Reg R) { return R / NumFiles; }
constexpr bool isVirtual(Reg R) { return R >= FirstVirtual; }

/// These two count among the machine's integer registers, but have numbers that
/// are the same on every machine.
constexpr Reg StackPointer = makeReg(IntegerFile, MaxRegistersPerFile - 1);
constexpr Reg ReturnAddress = makeReg(IntegerFile, MaxRegistersPerFile - 2);

/// The lower half of each file is the caller's to save, and starts with the
/// arguments and results. The upper half is the callee's.
class Convention {
public:
  explicit Convention(const Description &MD)
      : Size{MD.IntegerRegisters, MD.FloatRegisters} {}

  unsigned numAllocatable(RegFile File) const {
    return Size[File] - (File == IntegerFile ? 2 : 0);
  }
  unsigned numArguments(RegFile File) const {
    return std::min(8u, Size[File] / 2 - 1);
  }
  bool isCalleeSaved(Reg R) const { return indexOf(R) >= Size[fileOf(R)] / 2; }
  /// Holds the address of a tail call's callee while the frame is left.
  Reg tailCallTarget() const {
    return makeReg(IntegerFile, numArguments(IntegerFile));
  }

private:
  unsigned Size[NumFiles];
};

/// The piece of a value that one register holds, extended with zeros.
struct Part {
  RegFile File;
  unsigned Bits;
  /// Where it lies when the value is in memory.
  uint64_t Offset;
};
using Parts = llvm::SmallVector<Part, 2>;
constexpr unsigned MaxParts = 16;

/// An aggregate has the parts of its members. Anything else but a float or a
/// double is cut into integers, lowest first. Stops at MaxParts + 1 parts.
Parts partsOf(llvm::Type *Ty, const llvm::DataLayout &DL);

/// Whether an operand is part of its operation and needs no register: the name
/// of an intrinsic, say, or the lanes that a shuffle picks.
bool isEmbedded(const llvm::Use &U);

} // namespace rbc::machine

#endif
