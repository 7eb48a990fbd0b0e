//   r1 = move 0                    r1 = move 0
//   r2 = add r1, 1          =>     r2 = move 1
//   r3 = load [r0 + r2*8]          r3 = load [r0 + 8]

#include "Combining.h"

using namespace llvm;
using namespace rbc::machine;

namespace {
/// Result = Base + Addend, in all 64 bits. A constant has no base.
struct Sum {
  Reg Result;
  std::optional<Reg> Base;
  uint64_t Addend;
};
} // namespace

static bool takesConstant(const Instr &I, Instruction::BinaryOps Operator) {
  return I.Op == Opcode::Binary && I.Operator == Operator && I.Width == 64 &&
         I.Uses[0].isReg() && I.Uses[1].isImmediate();
}

static std::optional<Sum> sumOf(const Instr &I) {
  if (I.isGuarded())
    return std::nullopt;
  if (I.isCopy())
    return Sum{I.Defs[0], I.Uses[0].reg(), 0};
  if (I.Op == Opcode::Move && I.Uses[0].isImmediate())
    return Sum{I.Defs[0], std::nullopt, I.Uses[0].immediate()};
  if (takesConstant(I, Instruction::Add))
    return Sum{I.Defs[0], I.Uses[0].reg(), I.Uses[1].immediate()};
  return std::nullopt;
}

static void combineAddress(Instr &I, Sum S, const Description &MD) {
  Operand &Base = I.Uses[0], &Index = I.Uses[1];
  bool Combines = S.Base ? Base == Operand::reg(S.Result) && !Index.isReg()
                         : Index == Operand::reg(S.Result);
  int64_t Offset = I.Offset + (S.Addend << I.Shift);
  if (!Combines || !isIntN(MD.OffsetBits, Offset))
    return;
  if (S.Base)
    Base = Operand::reg(*S.Base);
  Index = {};
  I.Shift = 0;
  I.Offset = Offset;
}

static void combineArithmetic(Instr &I, Sum S, const Description &MD) {
  bool Adds = takesConstant(I, Instruction::Add);
  if (!(Adds || (takesConstant(I, Instruction::Or) && !S.Base)) ||
      I.Uses[0].reg() != S.Result)
    return;
  uint64_t Own = I.Uses[1].immediate();
  Operand Both = Operand::immediate(Adds ? S.Addend + Own : S.Addend | Own);
  if (!S.Base) {
    I.Op = Opcode::Move;
    I.Uses[0] = Both;
    I.Uses.erase(&I.Uses[1]);
  } else if (isIntN(MD.OperandBits, Both.immediate())) {
    I.Uses[0] = Operand::reg(*S.Base);
    I.Uses[1] = Both;
  }
}

void rbc::machine::combineOperations(Block &B, const Description &MD) {
  if (B.Interval)
    return;
  SmallVector<Sum, 8> Valid;
  for (Instr &I : B.Code) {
    if (I.hasFixedOperands())
      break;
    for (Sum S : Valid) {
      if (S.Base && !S.Addend)
        replace(I.Uses, Operand::reg(S.Result), Operand::reg(*S.Base));
      else if (I.isAccess())
        combineAddress(I, S, MD);
      else
        combineArithmetic(I, S, MD);
    }
    for (Reg Def : I.Defs)
      erase_if(Valid, [&](Sum S) { return S.Result == Def || S.Base == Def; });
    if (std::optional<Sum> S = sumOf(I); S && S->Base != S->Result)
      Valid.push_back(*S);
  }
  erase_if(B.Code, std::mem_fn(&Instr::copiesToItself));
}
