// Machine code: a load/store instruction set, in blocks with side exits.
//
// Instructions take effect one after another. The processor interlocks, so the
// order alone decides the result, and the cycles only how long it takes.

#ifndef RBC_MACHINE_CODE_H
#define RBC_MACHINE_CODE_H

#include "rbc/Machine/Registers.h"
#include "rbc/Options/Options.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class IntrinsicInst;
class MemoryLocation;
} // namespace llvm

namespace rbc::machine {

/// An operation of width W reads the low W bits of its operands, and extends
/// its result with zeros. The comments give the operands.
enum class Opcode : uint8_t {
  Move,         ///< Any operand, whole.
  Binary,       ///< A, B: the IR operator Instr::Operator.
  ShiftAdd,     ///< A, B: A + (B << Shift).
  ZeroExtend,   ///< A.
  SignExtend,   ///< A, from Width to ExtendTo.
  Compare,      ///< A, B: 1 or 0.
  Select,       ///< Condition, A, B.
  Compute,      ///< The parts of Origin's operands: what Origin computes.
  Load,         ///< Base, Index: from Base + (Index << Shift) + Offset.
  Store,        ///< Base, Index, Value.
  Check,        ///< A: reports the fault in its tag, if any.
  Branch,       ///< A, B: to Target if the comparison holds.
  Jump,         ///< To Target. It and those below end a block.
  JumpIndirect, ///< Label: to the one of Block::Cases that has it.
  Call,         ///< Callee, arguments. An exception lands in Target.
  TailCall,     ///< Callee, arguments.
  Return,       ///< Return address, results; or the exception to pass on.
  Trap,
};

constexpr unsigned NoBlock = ~0u;
constexpr unsigned InstructionBytes = 4;

class Operand {
public:
  /// The immediate 0.
  Operand() = default;
  static Operand reg(Reg R) { return {Register, R}; }
  static Operand immediate(uint64_t Bits) { return {Immediate, Bits}; }
  /// The address of Routine::Slots[Index].
  static Operand slot(unsigned Index) { return {Slot, Index}; }
  /// A constant whose value the loader knows. An array stands for its address.
  static Operand symbol(const llvm::Constant *C) {
    return {Symbol, reinterpret_cast<uintptr_t>(C)};
  }

  bool isReg() const { return Is == Register; }
  bool isImmediate() const { return Is == Immediate; }
  bool isSlot() const { return Is == Slot; }
  bool isSymbol() const { return Is == Symbol; }
  Reg reg() const { return Payload; }
  uint64_t immediate() const { return Payload; }
  unsigned slot() const { return Payload; }
  const llvm::Constant *symbol() const {
    return reinterpret_cast<const llvm::Constant *>(Payload);
  }
  /// The register that the machine reads for this operand.
  std::optional<Reg> readsRegister() const {
    if (isReg() || isSlot())
      return isReg() ? reg() : StackPointer;
    return std::nullopt;
  }

  bool operator==(Operand Other) const {
    return Is == Other.Is && Payload == Other.Payload;
  }
  bool operator!=(Operand Other) const { return !(*this == Other); }

private:
  enum Kind : uint8_t { Immediate, Register, Slot, Symbol };
  Operand(Kind Is, uint64_t Payload) : Is(Is), Payload(Payload) {}

  Kind Is = Immediate;
  uint64_t Payload = 0;
};

/// What an instruction's last operand must be for it to take effect.
enum class Guard : uint8_t { None, IfSet, IfClear };

/// Some of the paths through the branches that became one predicated block.
struct PathSet {
  /// Tells the routine's predicated blocks apart.
  unsigned Hammock = NoBlock;
  uint64_t Mask = ~uint64_t(0);
};

struct Instr {
  Opcode Op;
  OpClass Class;
  uint8_t Width = 64;
  /// If not 0, a load or SignExtend copies the sign up to this width.
  uint8_t ExtendTo = 0;
  uint8_t Shift = 0;
  /// Keeps its place among exits and memory accesses: volatile, for example.
  bool Ordered = false;
  /// A load or division for which not every operand is harmless.
  bool MayFault = false;
  /// Speculated: where it would fault, it gives a meaningless value.
  bool Silent = false;
  /// Silent, but it tags its result with the fault. See reportsTags().
  bool Deferred = false;
  /// A speculative copy of a later load, which a branch then tests. So it
  /// may pass stores that might change its bytes.
  bool Early = false;
  /// A bit for each operand whose Check it also does.
  uint8_t CheckedOperands = 0;
  /// For a branch: a tagged operand is not reported, but makes it taken.
  bool TakenIfTagged = false;
  /// Under a guard that fails, a Compare gives 0 and anything else does
  /// nothing.
  Guard RunsIf = Guard::None;
  /// Whether the value that a failed guard leaves in the result is wanted.
  bool Merges = false;
  /// In a kernel: which of its class's reservations the schedule counts on.
  uint8_t Alternative = 0;
  llvm::Instruction::BinaryOps Operator = llvm::Instruction::Add;
  llvm::CmpInst::Predicate Predicate = llvm::CmpInst::ICMP_NE;
  llvm::SmallVector<Reg, 2> Defs;
  /// Among a call's arguments, a slot stands for what it holds.
  llvm::SmallVector<Operand, 3> Uses;
  int64_t Offset = 0;
  unsigned Target = NoBlock;
  /// The probability that a branch, once reached, is taken.
  float Probability = 0;
  /// For a copy that hands a value on to a phi or a callee: its register there.
  std::optional<Reg> CopyDestination;
  /// Tells loop iterations apart within a block. One IR value may have another
  /// value in each iteration.
  unsigned Iteration = 0;
  /// The paths that run it. A guard fails on all others.
  PathSet Paths;
  /// When the scheduler expects it to issue, from the start of its block.
  unsigned Cycle = 0;
  /// Tells the checkers which instruction this was before a pass; 0 if new.
  unsigned Id = 0;
  /// Rises along a block as it was before scheduling; 0 for later additions.
  unsigned SourceOrder = 0;
  const llvm::Instruction *Origin = nullptr;
  /// The level of its region, in a function that has several.
  std::optional<Level> RegionLevel;

  Instr(Opcode Op, llvm::ArrayRef<Reg> Defs, llvm::ArrayRef<Operand> Uses);
  static Instr move(Reg To, Operand From) { return {Opcode::Move, To, From}; }
  static Instr loadSlot(Reg To, unsigned Slot);
  static Instr storeSlot(Operand From, unsigned Slot);
  static Instr check(const Instr &Deferring);

  bool isGuarded() const { return RunsIf != Guard::None; }
  /// The uses without the guard.
  llvm::ArrayRef<Operand> operands() const {
    return llvm::ArrayRef(Uses).drop_back(isGuarded());
  }
  bool mayKeepResults() const { return isGuarded() && Op != Opcode::Compare; }
  /// Whether it would fault on the spot.
  bool canTrap() const { return MayFault && !Silent; }
  bool isCopy() const {
    return Op == Opcode::Move && !isGuarded() && Uses[0].isReg() &&
           fileOf(Uses[0].reg()) == fileOf(Defs[0]);
  }
  bool copiesToItself() const { return isCopy() && Uses[0].reg() == Defs[0]; }
  /// A copy that the allocator can be expected to remove.
  bool isFree() const {
    return isCopy() && (isVirtual(Defs[0]) || isVirtual(Uses[0].reg()));
  }
  bool isAccess() const { return Op == Opcode::Load || Op == Opcode::Store; }
  bool isExit() const { return Op >= Opcode::Branch; }
  bool endsBlock() const { return Op > Opcode::Branch; }
  bool isCall() const { return Op == Opcode::Call || Op == Opcode::TailCall; }
  bool isIndirect() const {
    return Op == Opcode::JumpIndirect || (isCall() && Uses[0].isReg());
  }
  /// Whether the calling convention fixes the registers that it reads.
  bool hasFixedOperands() const {
    return endsBlock() && Op != Opcode::JumpIndirect;
  }
  /// Whether it does more than set registers.
  bool hasEffect() const { return Ordered || Op >= Opcode::Store; }
  bool isSpillCode() const { return isAccess() && !Origin && Uses[0].isSlot(); }
  /// Whether it raises the fault in the tag of any source. These instructions
  /// are never speculated. All others pass a tag on to their results.
  bool reportsTags() const {
    return (hasEffect() || canTrap()) && !isSpillCode() && !TakenIfTagged;
  }
  bool checks(unsigned Position) const {
    return Position < CHAR_BIT && (CheckedOperands >> Position & 1);
  }

  /// The operands that the processor waits for, and the registers that it
  /// writes. A call or return leaves arguments and results to other code.
  llvm::ArrayRef<Operand> sources() const {
    return llvm::ArrayRef(Uses).take_front(endsBlock() ? 1 : Uses.size());
  }
  llvm::ArrayRef<Reg> results() const {
    return endsBlock() ? llvm::ArrayRef<Reg>() : Defs;
  }
};

/// Control enters only at the top.
struct Block {
  struct Case {
    uint64_t Label;
    unsigned Target;
  };

  std::vector<Instr> Code;
  /// Where control goes on after the last instruction, or after a call returns.
  unsigned Next = NoBlock;
  std::vector<Case> Cases;
  /// Entries per call of the routine.
  double Frequency = 0;
  /// The IR block in which it starts.
  const llvm::BasicBlock *Origin = nullptr;
  /// For the kernel of a pipelined loop: the cycles between iterations.
  unsigned Interval = 0;

  bool endsWith(Opcode Op) const {
    return !Code.empty() && Code.back().Op == Op;
  }
  /// Calls \p Visit with each field that holds the number of a successor.
  template <typename BlockT, typename VisitT>
  static void forEachSuccessor(BlockT &B, VisitT Visit) {
    for (auto &I : B.Code)
      if (I.Target != NoBlock)
        Visit(I.Target);
    for (auto &C : B.Cases)
      Visit(C.Target);
    if (B.Next != NoBlock)
      Visit(B.Next);
  }
};

/// The highest level among the regions that \p B has code from.
Level levelOf(const Block &B, Level OfFunction);

/// Scheduling is quadratic in a block's length, so longer code is cut.
constexpr unsigned MaxBlockLength = 256;

struct StackSlot {
  uint64_t Size;
  llvm::Align Alignment;
  /// Above the stack pointer, once the frame is laid out.
  uint64_t Offset = 0;
};
constexpr llvm::Align StackAlignment = llvm::Align::Constant<16>();

/// The machine code of one function. It refers to that function's IR.
struct Routine {
  const llvm::Function *Source = nullptr;
  /// The first is the entry, and has no predecessor.
  std::vector<Block> Blocks;
  /// The register or slot in which each part of the arguments arrives.
  std::vector<Operand> Parameters;
  std::vector<StackSlot> Slots;
  uint64_t FrameSize = 0;
  /// The callee-saved registers that it uses.
  std::vector<Reg> Saved;
  /// Above the number of every register.
  unsigned NumRegs = FirstVirtual;

  Reg newReg(RegFile File) {
    NumRegs += NumFiles;
    return NumRegs - NumFiles + File;
  }
  unsigned newSlot(uint64_t Size = 8, llvm::Align Alignment = llvm::Align(8)) {
    Slots.push_back({Size, Alignment});
    return Slots.size() - 1;
  }
};

/// The value of each block's address that \p F takes, which JumpIndirect takes
/// as a label. They are dense, so that the simulator can jump through a table.
using Labels = llvm::DenseMap<const llvm::BasicBlock *, uint64_t>;
Labels labelsOf(const llvm::Function &F);

/// The function of the C library that computes \p I; empty for most intrinsics.
llvm::StringRef mathFunctionFor(const llvm::IntrinsicInst &I);

/// The name of the function that a direct call enters; empty if it is indirect.
llvm::StringRef calleeName(const Instr &Call);

/// The memory that an access touches. Nothing for what the program cannot name:
/// a spill slot or a jump table.
std::optional<llvm::MemoryLocation> locationOf(const Instr &Access);

/// Whether no run of a block takes both a path of \p A and one of \p B.
inline bool areDisjoint(const Instr &A, const Instr &B) {
  return !(A.Paths.Mask & B.Paths.Mask) && A.Paths.Hammock == B.Paths.Hammock &&
         A.Iteration == B.Iteration;
}

/// The probability that none of the branches in \p Code is taken.
double fallThroughProbability(llvm::ArrayRef<Instr> Code);

/// The cycles from the issue of \p Def to that of \p User, which reads its
/// result as operand number \p Position.
unsigned latency(const Instr &Def, const Instr &User, unsigned Position,
                 const Description &MD);

} // namespace rbc::machine

#endif
