// Writes SSA as Prolog facts, for the rules in examples/prolog:
//
//   assign('a', lphi('loop', 'i', 'b')).
//   assign('b', 'a' + 's').
//
// Usage: opt -load-pass-plugin=libRBC.so -passes='print<scev-lite-prolog>'

#include "rbc/ScevLite/Printers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/InterleavedRange.h"

using namespace llvm;
using namespace rbc;

static void printAtom(raw_ostream &OS, StringRef Text) {
  OS << '\'';
  for (unsigned char C : Text) {
    if (!isPrint(C))
      OS << "\\x" << utohexstr(C) << '\\';
    else
      OS << (C == '\'' || C == '\\' ? "\\" : "") << C;
  }
  OS << '\'';
}

namespace {

class FactWriter {
public:
  FactWriter(raw_ostream &OS, const LoopInfo &LI, ModuleSlotTracker &Slots)
      : OS(OS), LI(LI), Slots(Slots) {}

  void write(const Instruction &I) {
    OS << "assign(" << term(&I) << ", ";
    if (const auto *Phi = dyn_cast<PHINode>(&I))
      writePhi(*Phi);
    else
      writeOperation(I);
    OS << ").\n";
  }

private:
  /// An integer, or an atom that spells the value as the IR does, without `%`.
  Printable term(const Value *V) {
    return Printable([this, V](raw_ostream &To) {
      if (const auto *C = dyn_cast<ConstantInt>(V);
          C && C->getType()->isIntegerTy())
        return C->getValue().print(To, /*isSigned=*/C->getBitWidth() > 1);
      SmallString<32> Text;
      raw_svector_ostream TextOS(Text);
      V->printAsOperand(TextOS, /*PrintType=*/false, Slots);
      printAtom(To, Text.substr(Text.starts_with("%")));
    });
  }

  void writeMerge(const BasicBlock *At, ArrayRef<const Value *> Choices) {
    if (Choices.empty()) {
      OS << "unknown";
      return;
    }
    for (const Value *Choice : Choices.drop_back())
      OS << "cphi(" << term(At) << ", " << term(Choice) << ", ";
    OS << term(Choices.back()) << std::string(Choices.size() - 1, ')');
  }

  void writePhi(const PHINode &Phi) {
    const BasicBlock *BB = Phi.getParent();
    const Loop *L = LI.isLoopHeader(BB) ? LI.getLoopFor(BB) : nullptr;
    SmallVector<const Value *> Entering, Returning;
    for (auto [Incoming, From] : zip_equal(Phi.incoming_values(), Phi.blocks()))
      (L && L->contains(From) ? Returning : Entering).push_back(Incoming);
    if (!L)
      return writeMerge(BB, Entering);
    OS << "lphi(" << term(BB) << ", ";
    writeMerge(BB, Entering);
    OS << ", ";
    writeMerge(BB, Returning);
    OS << ')';
  }

  void writeOperation(const Instruction &I) {
    auto Operands =
        map_range(I.operand_values(), [&](const Value *V) { return term(V); });
    auto WriteInfix = [&](StringRef Sign) {
      OS << interleaved(Operands, Sign);
    };
    switch (I.getOpcode()) {
    case Instruction::Add:
      return WriteInfix(" + ");
    case Instruction::Sub:
      return WriteInfix(" - ");
    case Instruction::Mul:
      return WriteInfix(" * ");
    case Instruction::Select:
      OS << "cphi";
      break;
    default:
      OS << I.getOpcodeName();
      if (const auto *Cmp = dyn_cast<CmpInst>(&I))
        OS << '_' << Cmp->getPredicate();
    }
    if (I.getNumOperands() != 0)
      OS << '(' << interleaved(Operands) << ')';
  }

  raw_ostream &OS;
  const LoopInfo &LI;
  ModuleSlotTracker &Slots;
};

} // namespace

PreservedAnalyses PrologPrinterPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  buffer_ostream OS(errs());
  OS << "% function ";
  printAtom(OS, F.getName());
  OS << '\n';
  ModuleSlotTracker &Slots = Numbering.before(F);
  Slots.incorporateFunction(F);
  FactWriter Writer(OS, FAM.getResult<LoopAnalysis>(F), Slots);
  for (const Instruction &I : instructions(F))
    if (!I.getType()->isVoidTy())
      Writer.write(I);
  return PreservedAnalyses::all();
}
