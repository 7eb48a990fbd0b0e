// Usage: opt -load-pass-plugin=libRBC.so -passes='print<scev-lite>'

#include "rbc/ScevLite/Printers.h"
#include "rbc/ScevLite/Simplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;
using namespace rbc;

static void printBounds(raw_ostream &OS, const StepBounds &Bounds) {
  OS << "\t\tStep: [" << Bounds.Step.getSignedMin() << ','
     << Bounds.Step.getSignedMax() << ']';
  if (!Bounds.isIncreasing() && !Bounds.isDecreasing() &&
      !Bounds.NoUnsignedWrap)
    return;
  bool Strictly = !Bounds.Step.contains(APInt(Bounds.Step.getBitWidth(), 0));
  OS << "\t\tMonotonic: " << (Strictly ? "strictly " : "")
     << (Bounds.isDecreasing() ? "decreasing" : "increasing");
}

static void printValue(raw_ostream &OS, Instruction &I, ScevLite &SL,
                       ModuleSlotTracker &Slots) {
  const Expr *E = simplifyAt(SL.get(&I), *I.getParent(), SL);
  OS << "\n  -->  ";
  E->print(OS, Slots);
  ConstantRange Range = SL.getRange(&I);
  OS << " U: " << Range << " S: " << Range;
  if (const Loop *L = SL.getLoopInfo().getLoopFor(I.getParent())) {
    OS << "\t\tExits: ";
    const Expr *Exit = SL.getAt(&I, L->getParentLoop());
    if (Exit->Val == &I)
      OS << "<<Unknown>>";
    else
      simplifyAt(Exit, *L->getHeader(), SL)->print(OS, Slots);
  }
  if (E->isPolynomial()) {
    OS << "\t\tClosed form: ";
    E->printClosedForm(OS, Slots);
  }
  if (auto *Phi = dyn_cast<PHINode>(&I); Phi && E->Val == Phi)
    if (std::optional<StepBounds> Bounds = SL.getStepBounds(*Phi))
      printBounds(OS, *Bounds);
  OS << '\n';
}

static void printLoop(raw_ostream &OS, const Loop &L, ScevLite &SL,
                      ModuleSlotTracker &Slots) {
  auto PrintLine = [&](StringRef Note, StringRef Kind, const Expr *Count) {
    OS << "Loop ";
    L.getHeader()->printAsOperand(OS, /*PrintType=*/false, Slots);
    OS << ": " << Note;
    if (!Count) {
      OS << "Unpredictable " << Kind << "backedge-taken count.\n";
      return;
    }
    OS << Kind << "backedge-taken count is ";
    if (Count->isConstant())
      OS << 'i' << unsigned(Count->Width) << ' ';
    Count->print(OS, Slots);
    OS << '\n';
  };
  BackedgeCount Count = simplifiedCount(L, SL);
  const Expr *Max = nullptr;
  if (Count.ConstantMax)
    Max = SL.getAlgebra().constant(Count.SymbolicMax ? Count.SymbolicMax->Width
                                                     : Algebra::MaxWidth,
                                   *Count.ConstantMax);
  PrintLine(L.getExitingBlock() ? "" : "<multiple exits> ", "", Count.Exact);
  PrintLine("", "constant max ", Max);
  PrintLine("", "symbolic max ", Count.SymbolicMax ? Count.SymbolicMax : Max);
}

PreservedAnalyses ScevLitePrinterPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  ScevLite &SL = FAM.getResult<ScevLiteAnalysis>(F);
  ModuleSlotTracker &Slots = Numbering.before(F);
  buffer_ostream OS(errs());
  OS << "function " << F.getName() << '\n';
  InstructionTexts Texts(F, Slots);
  for (Instruction &I : instructions(F))
    if (SL.isAnalyzable(I.getType()) && !isa<CmpInst>(I))
      printValue(OS << Texts[I], I, SL, Slots);
  SmallVector<Loop *, 4> Loops = SL.getLoopInfo().getLoopsInPreorder();
  for (const Loop *L : reverse(Loops))
    printLoop(OS, *L, SL, Slots);
  return PreservedAnalyses::all();
}
