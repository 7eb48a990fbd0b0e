#include "rbc/Machine/Listing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc::machine;

std::string rbc::machine::registerName(Reg R) {
  if (R == StackPointer || R == ReturnAddress)
    return R == StackPointer ? "sp" : "ra";
  std::string File = fileOf(R) == FloatFile ? "f" : "r";
  return isVirtual(R) ? "%" + File + utostr(indexOf(R - FirstVirtual))
                      : File + utostr(indexOf(R));
}

static std::string plus(int64_t Offset) {
  if (!Offset)
    return "";
  return Offset < 0 ? " - " + utostr(-uint64_t(Offset))
                    : " + " + utostr(Offset);
}

static std::string symbolName(const Constant &C, const DataLayout &DL) {
  if (C.getType()->isArrayTy())
    return "table";
  APInt Offset(64, 0);
  const Value *Base = &C;
  if (C.getType()->isPointerTy())
    Base = C.stripAndAccumulateConstantOffsets(DL, Offset, true);
  if (Base->hasName())
    return "@" + Base->getName().str() + plus(Offset.getSExtValue());
  std::string Text;
  raw_string_ostream OS(Text);
  C.printAsOperand(OS, /*PrintType=*/false);
  return Text;
}

static std::string operandName(Operand O, unsigned Width, const Routine &R) {
  if (O.isReg())
    return registerName(O.reg());
  if (O.isSlot())
    return "sp" + plus(R.Slots[O.slot()].Offset);
  if (O.isSymbol())
    return symbolName(*O.symbol(), R.Source->getDataLayout());
  return itostr(Width == 1 ? O.immediate()
                           : SignExtend64(O.immediate(), Width));
}

static std::string addressName(const Instr &I, const Routine &R) {
  Operand Base = I.Uses[0], Index = I.Uses[1];
  if (Base.isSlot())
    return "[sp" + plus(R.Slots[Base.slot()].Offset + I.Offset) + "]";
  std::string Text = "[" + operandName(Base, 64, R);
  if (Index.isReg())
    Text += " + " + registerName(Index.reg());
  if (I.Shift)
    Text += "*" + utostr(uint64_t(1) << I.Shift);
  return Text + plus(I.Offset) + "]";
}

static std::string computeName(const Instruction &Origin) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&Origin))
    return Intrinsic::getBaseName(Call->getIntrinsicID())
        .drop_front(strlen("llvm."))
        .str();
  if (isa<CallBase>(Origin))
    return "asm";
  std::string Name = Origin.getOpcodeName();
  if (auto *Compare = dyn_cast<CmpInst>(&Origin))
    Name += "." + CmpInst::getPredicateName(Compare->getPredicate()).str();
  return Name;
}

static std::string mnemonic(const Instr &I) {
  std::string Predicate = CmpInst::getPredicateName(I.Predicate).str();
  switch (I.Op) {
  case Opcode::Move:
    return "move";
  case Opcode::Binary:
    return Instruction::getOpcodeName(I.Operator);
  case Opcode::ShiftAdd:
    return "shift" + utostr(I.Shift) + "add";
  case Opcode::ZeroExtend:
    return "zext";
  case Opcode::SignExtend:
    return "sext";
  case Opcode::Compare:
    return "compare." + Predicate;
  case Opcode::Select:
    return "select";
  case Opcode::Compute:
    return computeName(*I.Origin);
  case Opcode::Load:
    return I.ExtendTo ? "load.signed" : "load";
  case Opcode::Store:
    return "store";
  case Opcode::Check:
    return "check";
  case Opcode::Branch:
    return "branch." + Predicate;
  case Opcode::Jump:
  case Opcode::JumpIndirect:
    return "jump";
  case Opcode::Call:
    return "call";
  case Opcode::TailCall:
    return "tailcall";
  case Opcode::Return:
    return isa<ResumeInst>(I.Origin) ? "resume" : "return";
  case Opcode::Trap:
    return "trap";
  }
  llvm_unreachable("covered switch");
}

std::string rbc::machine::toString(const Instr &I, const Routine &R) {
  std::string Text = join(map_range(I.Defs, registerName), ", ");
  Text += (Text.empty() ? "" : " = ") + mnemonic(I);
  if (I.Width != 64)
    Text += "." + utostr(I.Width);
  if (I.Early)
    Text += ".early";
  else if (I.Silent)
    Text += I.Deferred ? ".deferred" : ".silent";
  if (I.isGuarded())
    Text = (I.RunsIf == Guard::IfSet ? "(" : "(!") +
           registerName(I.Uses.back().reg()) + ") " + Text;

  SmallVector<std::string> Operands;
  if (I.isAccess())
    Operands.push_back(addressName(I, R));
  else if (I.isCall() && !calleeName(I).empty())
    Operands.push_back("@" + calleeName(I).str());
  for (Operand O :
       drop_begin(I.operands(), I.isAccess() ? 2 : Operands.size())) {
    std::string Name = operandName(O, I.Width, R);
    Operands.push_back(I.isCall() && O.isSlot() ? "[" + Name + "]" : Name);
  }
  if (I.Target != NoBlock)
    Operands.push_back((I.isCall() ? "unwind b" : "b") + utostr(I.Target));
  if (!Operands.empty())
    Text += " " + join(Operands, ", ");
  for (auto [Position, O] : enumerate(I.Uses))
    if (I.checks(Position))
      Text += "; check " + registerName(O.reg());
  if (I.TakenIfTagged)
    Text += "; or if tagged";
  return Text;
}

std::string rbc::machine::sourceLine(const Instr &I) {
  const DILocation *At = I.Origin ? I.Origin->getDebugLoc().get() : nullptr;
  if (!At || !At->getLine())
    return "";
  return (sys::path::filename(At->getFilename()) + ":" + Twine(At->getLine()))
      .str();
}

void rbc::machine::printListing(raw_ostream &OS, const Routine &R) {
  OS << "function " << R.Source->getName() << "\n";
  for (auto [Number, B] : enumerate(R.Blocks)) {
    OS << "b" << Number << ":  ; ";
    if (B.Origin->hasName())
      OS << "%" << B.Origin->getName() << ", ";
    if (B.Interval)
      OS << "kernel, interval " << B.Interval << ", ";
    OS << format("frequency %.4g\n", B.Frequency);
    std::optional<unsigned> Cycle;
    std::string LastLine;
    for (const Instr &I : B.Code) {
      std::string Text = toString(I, R), Line = sourceLine(I);
      if (!Line.empty() && std::exchange(LastLine, Line) != Line)
        Text = formatv("{0,-44} ; {1}", Text, Line);
      OS << formatv("{0,5}  {1}\n", Cycle == I.Cycle ? "" : utostr(I.Cycle),
                    Text);
      Cycle = I.Cycle;
    }
    for (const Block::Case &C : B.Cases)
      OS << formatv("{0,9}{1}: b{2}\n", "", C.Label, C.Target);
  }
}
