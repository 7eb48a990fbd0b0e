// Usage: opt -load-pass-plugin=libRBC.so -passes='print<scev-lite-deps>'

#include "rbc/ScevLite/Dependences.h"
#include "rbc/ScevLite/InstructionTexts.h"
#include "rbc/ScevLite/Printers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/InterleavedRange.h"

using namespace llvm;
using namespace rbc;

/// Pairs grow with the square of this.
static constexpr unsigned MaxAccesses = 1000;

static void printDependence(raw_ostream &OS, const Instruction &Source,
                            const Instruction &Sink, const Dependence &Dep) {
  if (Dep.isIndependent() || Dep.Confused) {
    OS << (Dep.Confused ? "confused" : "none");
    return;
  }
  if (Source.mayWriteToMemory())
    OS << (Sink.mayWriteToMemory() ? "output" : "flow");
  else
    OS << (Sink.mayWriteToMemory() ? "anti" : "input");
  static constexpr StringLiteral Signs[] = {
      "", "<", "=", "<=", ">", "<>", ">=", "*"};
  ListSeparator Or(" or");
  for (const DirectionVector &Vector : Dep.Vectors) {
    auto Sign = [](const Direction &D) { return Signs[D.Possible]; };
    auto Distance = [](const Direction &D) {
      return D.Distance ? itostr(*D.Distance) : "?";
    };
    OS << Or << " direction [" << interleaved(map_range(Vector, Sign), " ")
       << "] distance [" << interleaved(map_range(Vector, Distance), " ")
       << ']';
  }
}

PreservedAnalyses DependencePrinterPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  ScevLite &SL = FAM.getResult<ScevLiteAnalysis>(F);
  Dependences Deps(F, SL, FAM.getResult<AAManager>(F));
  ModuleSlotTracker Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  Slots.incorporateFunction(F);
  buffer_ostream OS(errs());
  OS << "function " << F.getName() << '\n';

  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(F))
    if (I.mayReadOrWriteMemory() &&
        SL.getDomTree().isReachableFromEntry(I.getParent()))
      Accesses.push_back(&I);
  if (Accesses.size() > MaxAccesses) {
    OS << "More than " << MaxAccesses << " accesses: pairs are not listed.\n";
    Accesses.clear();
  }
  InstructionTexts Texts(F);
  for (auto [I, Source] : enumerate(Accesses))
    for (Instruction *Sink : drop_begin(Accesses, I)) {
      OS << "Src:" << Texts[*Source] << " --> Dst:" << Texts[*Sink] << "\n  ";
      printDependence(OS, *Source, *Sink, Deps.depends(*Source, *Sink));
      OS << '\n';
    }

  for (const Loop *L : SL.getLoopInfo().getLoopsInPreorder()) {
    OS << "Loop ";
    L->getHeader()->printAsOperand(OS, /*PrintType=*/false, Slots);
    uint64_t Width = Deps.getMaxVectorWidth(*L);
    OS << (Deps.isParallel(*L) ? ": parallel" : ": sequential")
       << ", vector width "
       << (Width == Dependences::AnyWidth ? "any" : utostr(Width));
    if (const Loop *Outer = L->getParentLoop()) {
      OS << (Deps.canInterchange(*Outer, *L) ? ", may" : ", may not")
         << " be interchanged with ";
      Outer->getHeader()->printAsOperand(OS, /*PrintType=*/false, Slots);
    }
    OS << '\n';
  }
  return PreservedAnalyses::all();
}
