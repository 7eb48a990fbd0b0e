#include "BranchEstimator.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "rbc/StaticProfile/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/HeatUtils.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

namespace {

/// Names blocks as the IR does, without the `%`. LLVM's slot tracker would
/// number the whole module for each function.
class BlockNames {
public:
  explicit BlockNames(const Function &F) : Slots(F.getMaxBlockNumber()) {
    auto HasSlot = [](const Value &V) {
      return !V.hasName() && !V.getType()->isVoidTy();
    };
    unsigned Next = count_if(F.args(), HasSlot);
    for (const BasicBlock &BB : F) {
      Slots[BB.getNumber()] = Next;
      Next += HasSlot(BB) + count_if(BB, HasSlot);
    }
  }

  std::string operator()(const BasicBlock &BB) const {
    return BB.hasName() ? BB.getName().str() : utostr(Slots[BB.getNumber()]);
  }

private:
  SmallVector<unsigned> Slots;
};

} // namespace

static auto rounded(double Value) { return format("%.6g", Value); }

static void printFrequencies(raw_ostream &OS, const Function &F,
                             const Frequencies &Freq) {
  BlockNames Name(F);
  OS << "function " << F.getName() << '\n';
  for (const BasicBlock &BB : F)
    OS << "  block " << Name(BB) << ": " << rounded(Freq.block(BB)) << '\n';
}

static void printEdges(raw_ostream &OS, const Function &F,
                       const Frequencies &Freq) {
  BlockNames Name(F);
  OS << "function " << F.getName() << '\n';
  for (const BasicBlock &BB : F)
    for (auto [I, To] : enumerate(successors(&BB)))
      OS << "  edge " << Name(BB) << " -> " << Name(*To) << ": "
         << rounded(Freq.edge(BB, I)) << '\n';
}

static void printBranches(raw_ostream &OS, const Function &F,
                          const Frequencies &Freq, BranchModel Model) {
  BlockNames Name(F);
  BlockGraph Graph(F, /*Thread=*/!Model.IsPlain);
  LoopForest Loops(Graph);
  BranchEstimator Estimator(Graph, Loops, Model);
  OS << "function " << F.getName() << '\n';
  for (const BasicBlock &BB : F) {
    const Instruction &Terminator = *BB.getTerminator();
    if (Terminator.getNumSuccessors() < 2)
      continue;
    std::vector<std::string> Reasons(Terminator.getNumSuccessors());
    bool HasWeights = hasBranchWeightMD(Terminator);
    BranchEvidence Result = HasWeights
                                ? BranchEvidence()
                                : Estimator.gatherEvidence(BB.getNumber());
    if (Result.Trips)
      Reasons[Result.Stay] = " trip-count";
    for (auto [By, Successor] : Result.Marks)
      if (StringRef Reason = heuristicName(By); !Reason.empty())
        Reasons[Successor] += (" " + Reason).str();

    OS << "  " << Terminator.getOpcodeName() << ' ' << Name(BB)
       << (HasWeights ? ": weights\n" : ": estimate\n");
    for (auto [I, To] : enumerate(successors(&BB)))
      OS << "    to " << Name(*To) << ": " << rounded(Freq.probability(BB, I))
         << Reasons[I] << '\n';
  }
}

/// \p Text as one of dot's HTML strings, in which only entities are special.
static std::string dotText(StringRef Text) {
  std::string Result;
  raw_string_ostream OS(Result);
  for (char C : Text) {
    if (C == '\\')
      OS << "\\\\";
    else
      printHTMLEscaped(isPrint(C) || !isASCII(C) ? StringRef(&C, 1) : "?", OS);
  }
  return Result;
}

static void printDot(raw_ostream &OS, const Function &F,
                     const Frequencies &Freq) {
  BlockNames Name(F);
  double Hottest = 1;
  for (const BasicBlock &BB : F)
    Hottest = std::max(Hottest, Freq.block(BB));
  auto Heat = [&](double Runs) {
    return std::log1p(Runs) / std::log1p(Hottest);
  };

  OS << "digraph {\n  label=<" << dotText(F.getName()) << " >\n"
     << "  node [shape=box style=filled]\n";
  for (const BasicBlock &BB : F) {
    OS << "  b" << BB.getNumber() << " [label=<" << dotText(Name(BB)) << "<br/>"
       << rounded(Freq.block(BB)) << "> fillcolor=\""
       << getHeatColor(Heat(Freq.block(BB))) << "b0\"]\n";
    for (auto [I, To] : enumerate(successors(&BB)))
      OS << "  b" << BB.getNumber() << " -> b" << To->getNumber()
         << " [label=\"" << format("%.3g", Freq.probability(BB, I))
         << "\" penwidth=" << format("%.2f", 1 + 3 * Heat(Freq.edge(BB, I)))
         << "]\n";
  }
  OS << "}\n";
}

PreservedAnalyses ProfilePrinterPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  Frequencies Freq =
      F.hasProfileData()
          ? Frequencies(ModuleProfile(*F.getParent()).frequencies(F))
          : Frequencies::compute(F, Model);
  // Standard error has no buffer of its own.
  buffer_ostream Buffer(OS);
  switch (View) {
  case ProfileView::Frequencies:
    printFrequencies(Buffer, F, Freq);
    break;
  case ProfileView::Edges:
    printEdges(Buffer, F, Freq);
    break;
  case ProfileView::Branches:
    printBranches(Buffer, F, Freq, Model);
    break;
  case ProfileView::Dot:
    printDot(Buffer, F, Freq);
    break;
  }
  return PreservedAnalyses::all();
}

PreservedAnalyses CountPrinterPass::run(Module &M, ModuleAnalysisManager &) {
  static constexpr StringLiteral Kinds[] = {"none", "front-end", "instrumented",
                                            "sampled"};
  static constexpr StringLiteral Evidences[] = {"counted", "sampled", "derived",
                                                "estimated"};
  auto Count = [](double Value) { return format("%.12g", Value); };
  ModuleProfile Profile(M);
  ModuleProfile::Match Match = Profile.match();
  buffer_ostream Buffer(OS);
  Buffer << "profile " << Kinds[to_underlying(Profile.kind())] << ": describes "
         << Match.Described << " of " << Match.Total << " functions\n";
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    BlockNames Name(F);
    Buffer << "function " << F.getName() << ": " << Count(Profile.entryCount(F))
           << ' ' << Evidences[to_underlying(Profile.evidence(F))]
           << (Profile.neverRan(F) ? ", never ran\n" : "\n");
    for (const BasicBlock &BB : F)
      Buffer << "  block " << Name(BB) << ": " << Count(Profile.count(BB))
             << '\n';
  }
  return PreservedAnalyses::all();
}
