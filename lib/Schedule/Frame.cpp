// Builds a routine's stack frame.

#include "rbc/Schedule/Allocator.h"
#include <set>

using namespace llvm;
using namespace rbc::machine;

static std::vector<Reg> registersToSave(const Routine &R,
                                        const Convention &Calls) {
  std::set<Reg> Written;
  for (const Block &B : R.Blocks) {
    if (B.endsWith(Opcode::Call))
      Written.insert(ReturnAddress);
    for (const Instr &I : B.Code)
      for (Reg Def : I.Defs)
        if (Calls.isCalleeSaved(Def))
          Written.insert(Def);
  }
  return {Written.rbegin(), Written.rend()};
}

/// Small slots go first, which keeps them within few cache lines.
static void placeSlots(Routine &R) {
  std::vector<StackSlot *> BySize;
  append_range(BySize, make_pointer_range(R.Slots));
  stable_sort(BySize, [](auto *A, auto *B) { return A->Size < B->Size; });
  for (StackSlot *Slot : BySize) {
    Slot->Offset = alignTo(R.FrameSize, Slot->Alignment);
    R.FrameSize = Slot->Offset + std::max<uint64_t>(Slot->Size, 1);
  }
  R.FrameSize = alignTo(R.FrameSize, StackAlignment);
}

static Instr moveStackPointer(int64_t Bytes) {
  Instr I(Opcode::Binary, StackPointer,
          {Operand::reg(StackPointer), Operand::immediate(Bytes)});
  I.Ordered = true;
  return I;
}

void rbc::machine::buildFrame(Routine &R, const Description &MD) {
  R.Saved = registersToSave(R, Convention(MD));
  std::vector<Instr> Prologue, Epilogue;
  for (Reg X : R.Saved) {
    unsigned Slot = R.newSlot();
    Prologue.push_back(Instr::storeSlot(Operand::reg(X), Slot));
    Epilogue.push_back(Instr::loadSlot(X, Slot));
  }
  placeSlots(R);
  if (!R.FrameSize)
    return;
  Prologue.insert(Prologue.begin(), moveStackPointer(-R.FrameSize));
  Epilogue.push_back(moveStackPointer(R.FrameSize));

  std::vector<Instr> &Entry = R.Blocks.front().Code;
  Entry.insert(Entry.begin(), Prologue.begin(), Prologue.end());
  for (Block &B : R.Blocks)
    if (B.endsWith(Opcode::Return) || B.endsWith(Opcode::TailCall))
      B.Code.insert(B.Code.end() - 1, Epilogue.begin(), Epilogue.end());
}
