// Makes each function's CounterPlan again, and looks its counters up.

#include "CounterPlan.h"
#include "Weights.h"
#include "rbc/Options/Notes.h"
#include "rbc/StaticProfile/Counting.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "rbc/StaticProfile/ProfileFit.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include <numeric>

using namespace llvm;
using namespace rbc;

namespace {

class Annotator {
public:
  Annotator(IndexedInstrProfReader &Reader, const CallFacts &Facts)
      : Reader(Reader), Facts(Facts) {}

  /// Its callers must have been visited. Returns whether \p F now has counts.
  bool annotate(Function &F);

private:
  std::optional<std::vector<uint64_t>> lookUp(const Function &F,
                                              const CounterPlan &Plan);

  IndexedInstrProfReader &Reader;
  const CallFacts &Facts;
  DenseMap<const Function *, double> CallsMade;
};

} // namespace

std::optional<std::vector<uint64_t>>
Annotator::lookUp(const Function &F, const CounterPlan &Plan) {
  if (Plan.counters().empty())
    return std::vector<uint64_t>();
  std::string Name = Plan.recordName();
  uint64_t Hash = Plan.hash();
  auto Record = expectedToOptional(Reader.getInstrProfRecord(Name, Hash));
  if (!Record || Record->Counts.size() != Plan.counters().size())
    return std::nullopt;

  // The copy that ran may be another file's, with other counters. Asking for a
  // hash that is not there gives the largest sum under the name.
  uint64_t Sum = std::accumulate(Record->Counts.begin(), Record->Counts.end(),
                                 uint64_t(0));
  uint64_t LargestSum = 0;
  if (hasCopiesElsewhere(F) || Sum == 0)
    consumeError(
        Reader.getInstrProfRecord(Name, Hash ^ 1, "", &LargestSum).takeError());
  if (LargestSum > Sum)
    return std::nullopt;
  return std::move(Record->Counts);
}

static void attach(Function &F, const BlockGraph &Graph,
                   CounterPlan::Counts &Counts) {
  F.setEntryCount(toInteger(Counts.Calls));
  for (BasicBlock &BB : F)
    if (canHaveWeights(*BB.getTerminator()))
      writeCounts(*BB.getTerminator(),
                  Graph.slice(Counts.Edges, BB.getNumber()));
  dropHints(F);
}

bool Annotator::annotate(Function &F) {
  auto CallerHasCounts = [](const User *Call) {
    return cast<CallBase>(Call)->getFunction()->hasProfileData();
  };
  if (Facts.isCountedByCallers(&F) && !all_of(F.users(), CallerHasCounts))
    return false;
  for (Counting Mode : {Counting::Edges, Counting::Blocks}) {
    CounterPlan Plan(F, Mode, Facts);
    std::optional<std::vector<uint64_t>> Values = lookUp(F, Plan);
    if (!Values)
      continue;
    CounterPlan::Counts Counts = Plan.recover(*Values, CallsMade.lookup(&F));
    for (auto [Callee, Calls] : Counts.Callees)
      CallsMade[Callee] += Calls;
    attach(F, Plan.graph(), Counts);
    return true;
  }
  return false;
}

PreservedAnalyses ProfileUsePass::run(Module &M, ModuleAnalysisManager &AM) {
  auto Fail = [&](const Twine &Cause) {
    M.getContext().diagnose(DiagnosticInfoPGOProfile(Path.c_str(), Cause));
    return PreservedAnalyses::all();
  };
  if (M.getProfileSummary(/*IsCS=*/false))
    return Fail(M.getSourceFileName() + " already has a profile");
  auto Reader = openProfile(Path);
  if (!Reader)
    return Fail(toString(Reader.takeError()));

  CallFacts Facts(M, AM);
  Annotator Counts(**Reader, Facts);
  bool HasCounts = false;
  for (Function *F : Facts.functions())
    HasCounts |= Counts.annotate(*F);
  if (std::string Complaint = ProfileFit::of(M, **Reader).complaint();
      !Complaint.empty())
    printNote(M.getSourceFileName() + ": " + Complaint);
  if (HasCounts) {
    M.setProfileSummary(
        (*Reader)->getSummary(/*UseCS=*/false).getMD(M.getContext()),
        ProfileSummary::PSK_Instr);
    markLinkedFunctions(M, **Reader);
  }
  return PreservedAnalyses::none();
}
