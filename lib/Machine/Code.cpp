#include "rbc/Machine/Code.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc::machine;

Instr::Instr(Opcode Op, ArrayRef<Reg> Defs, ArrayRef<Operand> Uses)
    : Op(Op), Class(OpClass::Alu), Defs(Defs), Uses(Uses) {
  if (isExit())
    Class = OpClass::Branch;
  else if (isAccess())
    Class = Op == Opcode::Load ? OpClass::Load : OpClass::Store;
}

Instr Instr::loadSlot(Reg To, unsigned Slot) {
  return {Opcode::Load, To, {Operand::slot(Slot), Operand()}};
}

Instr Instr::storeSlot(Operand From, unsigned Slot) {
  return {Opcode::Store, {}, {Operand::slot(Slot), Operand(), From}};
}

Instr Instr::check(const Instr &Deferring) {
  Instr I(Opcode::Check, {}, Operand::reg(Deferring.Defs[0]));
  I.Width = Deferring.Width;
  I.Lap = Deferring.Lap;
  I.Origin = Deferring.Origin;
  return I;
}

double rbc::machine::chanceOfEnd(ArrayRef<Instr> Code) {
  double Chance = 1;
  for (const Instr &I : Code)
    Chance *= 1 - I.Probability;
  return Chance;
}

StringRef rbc::machine::calleeName(const Instr &Call) {
  if (isa<MemIntrinsic>(Call.Origin))
    return isa<MemSetInst>(Call.Origin)    ? "memset"
           : isa<MemMoveInst>(Call.Origin) ? "memmove"
                                           : "memcpy";
  return Call.Uses[0].isSymbol() ? Call.Uses[0].symbol()->getName() : "";
}

unsigned rbc::machine::latency(const Instr &Def, const Instr &User,
                               unsigned Position, const Description &MD) {
  // A free copy passes the wait on to its readers, unless they are elsewhere.
  if (Def.isFree() || (User.isFree() && User.Feeds) ||
      Position >= User.sources().size())
    return 0;
  return MD.latency(Def.Class, User.Class, Position);
}
