// The state that the Lower*.cpp files share while they lower one function.

#ifndef RBC_LIB_MACHINE_LOWERING_H
#define RBC_LIB_MACHINE_LOWERING_H

#include "rbc/Machine/Code.h"
#include "rbc/StaticProfile/Frequencies.h"
#include "llvm/IR/InstVisitor.h"

namespace rbc::machine {

/// An operand for each part of a value.
using Operands = llvm::SmallVector<Operand, 2>;

struct Address {
  Operand Base, Index = {};
  unsigned Shift = 0;
  int64_t Offset = 0;
};

/// A value of a switch, and the probability of it.
struct SwitchCase {
  uint64_t Value;
  const llvm::BasicBlock *To;
  double Probability;
};

class Lowering : public llvm::InstVisitor<Lowering> {
public:
  Lowering(const llvm::Function &F, const Description &MD);
  llvm::Expected<Routine> run();

private:
  friend InstVisitor;

  // Lower.cpp: blocks, values and operands.
  void refuse(const llvm::Twine &What);
  Parts parts(llvm::Type *Ty);
  unsigned newBlock(double Frequency);
  /// Goes on in a new block, which the current one falls into.
  void continueInNewBlock(double Frequency);
  double frequency() const { return R.Blocks[Current].Frequency; }
  /// The result is valid until the next instruction is emitted.
  Instr &emit(Instr I);
  Operands newRegisters(llvm::Type *Ty);
  void appendConstant(const llvm::Constant &C, Operands &Result);
  Operands operandsOf(const llvm::Value *V);
  Operand operandOf(const llvm::Value *V) { return operandsOf(V).front(); }
  void define(const llvm::Value &V, llvm::ArrayRef<Operand> As) {
    Values[&V].assign(As.begin(), As.end());
  }
  Operand inRegister(Operand O, RegFile File = IntegerFile);
  /// \p O if an instruction can hold it, or else a register that does.
  Operand legal(Operand O, unsigned Width = 64, RegFile File = IntegerFile);
  void removeDeadCode();

  // LowerArithmetic.cpp
  /// The bits of an integer or pointer that fits a register; otherwise 0.
  unsigned scalarWidth(llvm::Type *Ty) const;
  Operand binary(llvm::Instruction::BinaryOps Operator, Operand A, Operand B,
                 unsigned Width = 64);
  Operand extend(Operand O, unsigned From, unsigned To, bool Signed);
  void visitBinaryOperator(llvm::BinaryOperator &I);
  void visitICmpInst(llvm::ICmpInst &I);
  void visitCastInst(llvm::CastInst &I);
  void visitFreezeInst(llvm::FreezeInst &I);
  void visitSelectInst(llvm::SelectInst &I);
  void visitExtractValueInst(llvm::ExtractValueInst &I);
  void visitInsertValueInst(llvm::InsertValueInst &I);
  /// Anything without an opcode of its own becomes Compute.
  void visitInstruction(llvm::Instruction &I);

  // LowerMemory.cpp
  Address displacedAddress(const llvm::Value *Pointer);
  Address accessAddress(const llvm::Value *Pointer);
  Operand addScaled(Operand Base, Operand Index, uint64_t Scale);
  Instr &access(Opcode Op, Address At, const Part &P, Operand Value);
  bool isAlwaysReadable(const Address &At, uint64_t Bytes) const;
  bool expandMemoryIntrinsic(llvm::MemIntrinsic &I);
  void visitAllocaInst(llvm::AllocaInst &I);
  void visitGetElementPtrInst(llvm::GetElementPtrInst &I);
  void visitLoadInst(llvm::LoadInst &I);
  void visitStoreInst(llvm::StoreInst &I);

  // LowerBranches.cpp
  const Operands &inputsOf(const llvm::PHINode &Phi);
  void emitPhiCopies(const llvm::BasicBlock &To);
  unsigned edgeTo(const llvm::BasicBlock &To, double Frequency);
  void goTo(const llvm::BasicBlock &To);
  Instr comparison(Opcode Op, llvm::CmpInst::Predicate Predicate, Operand A,
                   Operand B, unsigned Width);
  Instr branchIf(const llvm::Value *Condition);
  /// Emits \p Branch, and goes on where it is not taken.
  void sideExit(Instr Branch, unsigned Target, double Probability);
  void sideExit(Instr Branch, const llvm::BasicBlock &To, double Probability);
  void searchCases(const llvm::SwitchInst &I, llvm::ArrayRef<SwitchCase> Cases,
                   double DefaultProbability);
  void jumpThroughTable(const llvm::SwitchInst &I,
                        llvm::ArrayRef<SwitchCase> Cases,
                        double DefaultProbability);
  void visitPHINode(llvm::PHINode &Phi);
  void visitBranchInst(llvm::BranchInst &I);
  void visitSwitchInst(llvm::SwitchInst &I);
  void visitIndirectBrInst(llvm::IndirectBrInst &I);
  void visitUnreachableInst(llvm::UnreachableInst &I);

  // LowerCalls.cpp
  using Taken = std::array<unsigned, NumFiles>;
  /// The next argument register, or a new slot if none is left.
  Operand nextArgument(RegFile File, Taken &Used);
  Operands resultRegisters(llvm::Type *Ty);
  void pass(Operand Value, Operand In, RegFile File);
  Operand receive(Operand From, RegFile File);
  void receiveResult(const llvm::Value &V);
  void receiveArguments();
  bool canTailCall(const llvm::CallBase &Call);
  void emitCall(const llvm::CallBase &Call);
  void emitReturn(const llvm::Value *Result);
  void visitCallBase(llvm::CallBase &Call);
  void visitIntrinsicInst(llvm::IntrinsicInst &I);
  void visitReturnInst(llvm::ReturnInst &I) { emitReturn(I.getReturnValue()); }
  void visitResumeInst(llvm::ResumeInst &I) { emitReturn(I.getValue()); }
  void visitLandingPadInst(llvm::LandingPadInst &I) { receiveResult(I); }

  const llvm::Function &F;
  const llvm::DataLayout &DL;
  const Description &MD;
  const Convention Calls;
  const Frequencies Freq;
  const Labels BlockLabels = labelsOf(F);

  Routine R;
  /// The first thing that was refused.
  std::string Refusal;
  /// Where code goes; NoBlock after a tail call.
  unsigned Current = 0;
  const llvm::BasicBlock *CurrentSource = nullptr;
  const llvm::Instruction *Origin = nullptr;
  /// By the number of an IR block.
  std::vector<unsigned> BlockOf;
  llvm::DenseMap<const llvm::Value *, Operands> Values, PhiInputs;
  /// Pointers as base + offset, and as base + index.
  llvm::DenseMap<const llvm::Value *, Address> Displaced, Indexed;
};

} // namespace rbc::machine

#endif
