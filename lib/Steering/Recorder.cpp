#include "rbc/Steering/Recorder.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "rbc/StaticProfile/PortableCounts.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;

Fingerprints rbc::fingerprint(const Module &M) {
  Fingerprints Result;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Result[portableName(F.getName())] =
          formatv("{0:x-16}", StructuralHash(F, /*DetailedHash=*/true));
  return Result;
}

/// In the function's own source, not in that of what it inlined.
static unsigned firstLineOf(const BasicBlock &BB) {
  for (const Instruction &I : BB) {
    const DILocation *Place = I.getDebugLoc();
    while (Place && Place->getInlinedAt())
      Place = Place->getInlinedAt();
    if (Place && Place->getLine())
      return Place->getLine();
  }
  return 0;
}

static std::string locate(const Function &F, bool IsOutlined) {
  const DISubprogram *Program = F.getSubprogram();
  if (!Program)
    return "";
  unsigned Line = IsOutlined ? 0 : Program->getLine();
  for (auto BB = F.begin(); !Line && BB != F.end(); ++BB)
    Line = firstLineOf(*BB);
  return portablePath(Program->getFilename()) + ":" + std::to_string(Line);
}

static std::optional<RecordedFit> measureFit(Module &M) {
  ModuleProfile Profile(M);
  if (Profile.kind() == ProfileKind::None)
    return std::nullopt;
  double Known = 0;
  for (const Function &F : M)
    if (!F.isDeclaration() && Profile.evidence(F) != Evidence::Estimated)
      Known += F.getInstructionCount();
  return RecordedFit{Known / std::max(M.getInstructionCount(), 1U),
                     Profile.fit().StaleShare};
}

void PlanRecorder::recordCounts(const Module &M, CountKind Kind) {
  Counts = takeCounts(M, Kind);
}

void PlanRecorder::begin(Module &M, bool UsesHost) {
  Result = {};
  Calls.clear();
  PartNumbers.clear();
  Result.Source = portablePath(M.getSourceFileName());
  Result.Functions = fingerprint(M);
  Result.Counts = std::exchange(Counts, std::nullopt);
  if (WantsGraphs)
    Result.Fit = measureFit(M);
  Result.UsesHost = UsesHost;
}

void PlanRecorder::recordRegion(const Function &F, const PlannedRegion &Entry) {
  unsigned Region = Result.Regions.size();
  Result.Regions.push_back({Entry, locate(F, Entry.Part), {}});
  Result.Regions.back().Function = portableName(Entry.Function);
  if (!WantsGraphs)
    return;
  if (Entry.Part)
    PartNumbers[&F] = Entry.Part;

  std::vector<unsigned> Indices(F.getMaxBlockNumber());
  for (auto [Index, BB] : enumerate(F))
    Indices[BB.getNumber()] = Index;
  for (const BasicBlock &BB : F) {
    RecordedBlock &Block = Result.Regions.back().Blocks.emplace_back();
    Block.Instructions = CodeSize::of(BB).Instructions;
    Block.Line = firstLineOf(BB);
    for (const BasicBlock *Next : successors(&BB))
      Block.Successors.push_back(Indices[Next->getNumber()]);
    sort(Block.Successors);
    Block.Successors.erase(unique(Block.Successors), Block.Successors.end());
    for (const Instruction &I : BB)
      if (auto *Site = dyn_cast<CallInst>(&I))
        if (const Function *Callee = Site->getCalledFunction();
            Callee && Callee->hasLocalLinkage())
          Calls.push_back({Region, Indices[BB.getNumber()], Callee});
  }
}

void PlanRecorder::decide(Module &, const DecisionPoint &P) {
  recordDecisions(P, Result.Decisions);
  if (P.At == Point::Region)
    Result.Regions.back().At = Level(P.Choices.front().as<int64_t>());
}

void PlanRecorder::linkOutlinedRegions() {
  for (auto [Region, Block, Callee] : Calls)
    if (unsigned Part = PartNumbers.lookup(Callee))
      Result.Regions[Region].Blocks[Block].Parts.push_back(Part);
}

void PlanRecorder::recordPlan(Module &M, const Plan &Final) {
  // If the host took over late, what was decided before is what replays.
  if (!Final.UsesHost)
    for (auto [Region, Entry] : zip_equal(Result.Regions, Final.Regions))
      static_cast<PlannedRegion &>(Region) = Entry;
  else if (Result.Regions.empty())
    for (const PlannedRegion &Entry : Final.Regions)
      if (const Function *F = M.getFunction(Entry.Function))
        recordRegion(*F, Entry);
  for (RecordedRegion &Region : Result.Regions)
    Region.Function = portableName(Region.Function);
  linkOutlinedRegions();
  copy(Final.Prices, Result.Prices.begin());
  Result.Size = Final.Size;
  Result.Inlined = Final.Inlined;
  Result.Cleaned = Final.Cleaned;
  Result.Time = Final.Time;
}

void PlanRecorder::end(Module &M) {
  // A compile that has failed leaves no plan.
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    return;
  if (Error E = Consume(soFar()))
    M.getContext().emitError("rbc: " + toString(std::move(E)));
}

void PlanRecorder::recordBackEnd(Module &M, ArrayRef<GeneratedRegion> Regions) {
  bool IsNews = WantsGraphs;
  for (auto [Region, Generated] : zip_equal(Result.Regions, Regions)) {
    Region.Generated = Generated;
    IsNews |= Generated.Price.has_value();
  }
  if (IsNews)
    end(M);
}
