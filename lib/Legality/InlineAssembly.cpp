// What inline assembly asks of the compiler.

#include "Rules.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace rbc;

bool rbc::hasUnfoldedImmediate(const CallBase &Call) {
  // These letters mean a register or memory on every target that has them. "S"
  // is a register on x86 and a symbol elsewhere; clang spells out the first.
  auto TakesAnyValue = [](StringRef Code) {
    return Code.find_first_of("{0123456789abcdfgkmopqrtuvwxyADQRVX<>") == 0 ||
           Code.starts_with("^Y");
  };
  unsigned Next = 0;
  for (auto &Constraint :
       cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints())
    if (Constraint.hasArg() && !isa<Constant>(Call.getArgOperand(Next++)) &&
        !Constraint.isIndirect && !Constraint.isMultipleAlternative &&
        none_of(Constraint.Codes, TakesAnyValue))
      return true;
  return false;
}

bool rbc::assemblyNeedsHostBackEnd(const CallBase &Call) {
  constexpr unsigned MaxPlainConstraints = 8;
  auto &Asm = *cast<InlineAsm>(Call.getCalledOperand());
  // These may write below the stack pointer.
  static constexpr StringLiteral StackWords[] = {"push", "call", "sp"};
  return Asm.ParseConstraints().size() > MaxPlainConstraints ||
         hasUnfoldedImmediate(Call) || any_of(StackWords, [&](StringRef Word) {
           return Asm.getAsmString().contains_insensitive(Word);
         });
}

/// The assembler rejects a second copy of a named label.
static bool definesLabel(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  auto *Asm = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Asm && Asm->getAsmString().contains(':') &&
         Regex("(^|[;\n])[ \t]*[A-Za-z_.][A-Za-z0-9_.]*:")
             .match(Asm->getAsmString());
}

bool rbc::definesAssemblyLabel(const Function &F) {
  return any_of(instructions(F), definesLabel);
}

void rbc::pinAssemblyLabels(Function &F) {
  for (Instruction &I : make_filter_range(instructions(F), definesLabel))
    cast<CallBase>(I).setCannotDuplicate();
}
