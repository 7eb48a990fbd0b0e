#include "rbc/Machine/Code.h"
#include "llvm/Analysis/MemoryLocation.h"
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
  I.Iteration = Deferring.Iteration;
  I.Origin = Deferring.Origin;
  I.Paths = Deferring.Paths;
  I.RunsIf = Deferring.RunsIf;
  if (I.isGuarded())
    I.Uses.push_back(Deferring.Uses.back());
  return I;
}

Labels rbc::machine::labelsOf(const Function &F) {
  Labels Result;
  for (const BasicBlock &BB : F)
    if (BB.hasAddressTaken())
      Result.try_emplace(&BB, Result.size() + 1);
  return Result;
}

std::optional<MemoryLocation> rbc::machine::locationOf(const Instr &I) {
  if (auto *Bulk = dyn_cast_or_null<MemIntrinsic>(I.Origin))
    return I.Op == Opcode::Store
               ? MemoryLocation::getForDest(Bulk)
               : MemoryLocation::getForSource(cast<MemTransferInst>(Bulk));
  return I.Origin ? MemoryLocation::getOrNone(I.Origin) : std::nullopt;
}

rbc::Level rbc::machine::levelOf(const Block &B, Level OfFunction) {
  std::optional<Level> Highest;
  for (const Instr &I : B.Code)
    Highest = std::max(Highest, I.RegionLevel);
  return Highest.value_or(OfFunction);
}

double rbc::machine::fallThroughProbability(ArrayRef<Instr> Code) {
  double Probability = 1;
  for (const Instr &I : Code)
    Probability *= 1 - I.Probability;
  return Probability;
}

StringRef rbc::machine::mathFunctionFor(const IntrinsicInst &I) {
  static constexpr StringLiteral FloatNames[] = {
      "acosf",  "asinf", "atan2f", "atanf", "cosf", "coshf", "exp2f", "expf",
      "log10f", "log2f", "logf",   "powf",  "sinf", "sinhf", "tanf",  "tanhf"};
  StringRef Name = Intrinsic::getBaseName(I.getIntrinsicID());
  Name.consume_front("llvm.");
  if (I.getType()->isFloatTy() || I.getType()->isDoubleTy())
    for (StringRef Known : FloatNames)
      if (Known.drop_back() == Name)
        return Known.drop_back(I.getType()->isDoubleTy());
  return "";
}

StringRef rbc::machine::calleeName(const Instr &Call) {
  if (isa<MemIntrinsic>(Call.Origin))
    return isa<MemSetInst>(Call.Origin)    ? "memset"
           : isa<MemMoveInst>(Call.Origin) ? "memmove"
                                           : "memcpy";
  if (auto *Math = dyn_cast<IntrinsicInst>(Call.Origin))
    return mathFunctionFor(*Math);
  return Call.Uses[0].isSymbol() ? Call.Uses[0].symbol()->getName() : "";
}

unsigned rbc::machine::latency(const Instr &Def, const Instr &User,
                               unsigned Position, const Description &MD) {
  // A free copy passes the wait on to its readers, unless they are elsewhere.
  if (Def.isFree() || (User.isFree() && User.CopyDestination) ||
      Position >= User.sources().size())
    return 0;
  return MD.latency(Def.Class, User.Class, Position);
}
