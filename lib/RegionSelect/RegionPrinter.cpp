// Usage: opt -load-pass-plugin=libRBC.so -passes='print<rbc-regions>'

#include "rbc/RegionSelect/Regions.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace rbc;

namespace {

struct Line {
  const Function *Parent;
  double SeedCount;
  std::string Text;
};

} // namespace

static std::string describe(const Region &R, ModuleSlotTracker &Slots) {
  std::string Text;
  raw_string_ostream OS(Text);
  R.Blocks.front()->getParent()->printAsOperand(OS, false, Slots);
  OS << format(": count %.6g, weight %.6g, size %u\n  blocks:", R.SeedCount,
               R.Weight, R.Size.Instructions);
  for (const BasicBlock *BB : R.Blocks)
    BB->printAsOperand(OS << ' ', false, Slots);
  return Text;
}

PreservedAnalyses RegionPrinterPass::run(Module &M, ModuleAnalysisManager &) {
  ModuleProfile Profile(M);
  ModuleSlotTracker Slots(&M, /*ShouldInitializeAllMetadata=*/false);
  std::vector<Line> Lines;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    std::vector<Region> Regions =
        selectRegions(F, BlockCounts(F, Profile), Opts);
    if (Error E = checkPartition(F, Regions))
      M.getContext().emitError(toString(std::move(E)));
    Slots.incorporateFunction(F);
    for (const Region &R : Regions)
      Lines.push_back({&F, R.SeedCount, describe(R, Slots)});
  }
  sortByScope(
      Lines, Opts.SeedScope, [](const Line &L) { return L.Parent; },
      [](const Line &L) { return L.SeedCount; });
  for (auto [Number, L] : enumerate(Lines))
    OS << "region " << Number << " in " << L.Text << '\n';
  return PreservedAnalyses::all();
}
