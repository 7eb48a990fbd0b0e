// Turns a routine's machine code into IR for the host.
//
// Each routine becomes a host function of its own type, each of its registers a
// variable, and each instruction a few host instructions, in the same order.

#ifndef RBC_LIB_SIMULATOR_TRANSLATOR_H
#define RBC_LIB_SIMULATOR_TRANSLATOR_H

#include "Timing.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/IRBuilder.h"
#include <set>

namespace rbc::machine {

class Translator {
public:
  /// Symbols, with their addresses.
  using Imports = std::vector<std::pair<std::string, uint64_t>>;

  /// The code takes the machine's stack pointer from \p StackTop, and leaves it
  /// there for callees.
  Translator(const Routine &R, llvm::Module &Out, const Image &Loaded,
             Timing &Timer, uint64_t &StackTop, const Description &MD,
             const RunOptions &Opts)
      : R(R), Out(Out), DL(Out.getDataLayout()), Loaded(Loaded), Timer(Timer),
        StackTop(StackTop), MD(MD), Opts(Opts), B(Out.getContext()),
        Word(B.getInt64Ty()), Registers(Sink + 1) {}

  /// Defines \p Name, with the signature of the routine's source. Returns what
  /// the module declares for exception tables.
  Imports run(llvm::StringRef Name);

private:
  using Type = llvm::Type;
  using Value = llvm::Value;

  /// No machine has this register. An access whose guard fails goes to its
  /// variable.
  static constexpr Reg Sink = FirstVirtual;

  // Translator.cpp: blocks and branches.
  llvm::BasicBlock *newBlock() {
    return llvm::BasicBlock::Create(B.getContext(), "", F);
  }
  void startNewBlock();
  /// Counts the cycles of the current block's first \p Length instructions.
  void leave(unsigned Length, bool IsTaken, Value *Target = nullptr);
  void translateExit(const Instr &I, unsigned Length);
  void translateBlock();

  // TranslateOperands.cpp
  Value *variable(Type *Ty);
  Value *registerVariable(Reg X);
  Value *scratchVariable(Type *Ty);
  llvm::Constant *pointerTo(uint64_t Address) {
    return llvm::ConstantExpr::getIntToPtr(B.getInt64(Address), B.getPtrTy());
  }
  template <typename T> llvm::Constant *pointerTo(T *Object) {
    return pointerTo(reinterpret_cast<uint64_t>(Object));
  }
  Value *offset(Value *Base, int64_t Bytes) {
    return Bytes ? B.CreateAdd(Base, B.getInt64(Bytes)) : Base;
  }
  Value *read(Operand O, Type *Ty);
  Value *read(Operand O) { return read(O, Word); }
  Value *toWord(Value *V);
  void write(Reg X, Value *V);
  /// \p V, unless the current instruction has a guard that fails.
  Value *ifRuns(Value *V, Value *Otherwise) {
    return Runs ? B.CreateSelect(Runs, V, Otherwise) : V;
  }
  Value *joinParts(Type *Ty, llvm::function_ref<Value *(Type *)> NextPart);
  llvm::SmallVector<Value *, 2> splitIntoParts(Value *V);

  // TranslateOperations.cpp
  Value *binary(const Instr &I);
  Value *compare(const Instr &I);
  Value *address(const Instr &I);
  llvm::Instruction *cloneOrigin(const Instr &I, llvm::ArrayRef<Operand> Uses);
  void compute(const Instr &I);
  void translateOperation(const Instr &I);

  // TranslateTags.cpp
  void findTaggedPlaces();
  Value *tagVariable(Operand Place);
  Value *firstTag(Value *First, Value *Second);
  Value *orNoTag(Value *Tag);
  void reportTag(Value *Tag);
  void readTags(const Instr &I);
  void writeTag(Operand Place);
  void deferLoadFault(Value *Address, Value *Readable);
  void deferDivisionFault(Value *Faults);

  // TranslateCalls.cpp
  llvm::Constant *import(const llvm::Constant *C);
  void importPersonality();
  Value *argumentSlot(Operand Slot, bool HasFrame);
  void writeResult(Value *V);
  void reportFrame(void (*Hook)(Timing *, uint64_t), int64_t Offset = 0);
  void poisonRegisters(bool CalleeSaved);
  void checkCalleeSaved();
  void enter();
  void resume(Value *Result);
  llvm::BasicBlock *landingPad(const llvm::InvokeInst &Invoke, unsigned Target);
  void call(const Instr &I, unsigned Length);
  void leaveRoutine(const Instr &I);

  const Routine &R;
  llvm::Module &Out;
  const llvm::DataLayout &DL;
  const Image &Loaded;
  Timing &Timer;
  uint64_t &StackTop;
  const Description &MD;
  const RunOptions &Opts;

  llvm::IRBuilder<> B;
  Type *Word;
  llvm::Function *F = nullptr;
  Imports Imported;
  std::vector<llvm::BasicBlock *> Blocks;
  std::vector<Value *> Registers;
  /// Under RunOptions::Verify: the registers that the routine uses.
  std::set<Reg> Used;
  /// What was last written to each register.
  llvm::DenseMap<Reg, llvm::Instruction *> Written;
  llvm::DenseMap<Type *, Value *> Scratch;
  /// The addresses that the current block has accessed so far.
  Value *Addresses = nullptr;
  unsigned Current = 0, NumAccesses = 0;
  /// Whether the current instruction's guard holds; null if it has none.
  Value *Runs = nullptr;
  /// For each register, and then each slot; empty if nothing is deferred.
  std::vector<Value *> Tags;
  /// Which of those may be set: at the top of each block, and at present.
  std::vector<llvm::BitVector> TaggedOnEntry;
  llvm::BitVector Tagged;
  /// What the current instruction passes on if it runs, and in any case.
  Value *ResultTag = nullptr, *GuardTag = nullptr;
  /// Raises the fault in the variable FaultTag.
  llvm::BasicBlock *FaultBlock = nullptr;
  Value *FaultTag = nullptr;
};

} // namespace rbc::machine

#endif
