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

static std::string locate(const Function &F, bool IsPart) {
  const DISubprogram *Program = F.getSubprogram();
  if (!Program)
    return "";
  unsigned Line = IsPart ? 0 : Program->getLine();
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

namespace {

class Recorder : public Recording {
public:
  Recorder(const Options &Opts, PlanConsumer Consume)
      : Settings(Opts.Given), WantsGraphs(!Opts.Report.empty()),
        Consume(std::move(Consume)) {}

  void profiled(const Module &M, CountKind Kind) override {
    Counts = takeCounts(M, Kind);
  }
  void begin(Module &M, bool UsesHost) override;
  void compiling(Function &F, const PlannedRegion &Proposed) override {
    add(F, Proposed);
  }
  void finish(Module &M, const Plan &Final) override;
  void decided(const Question &Q) override {
    recordDecisions(Q, Result.Decisions);
    if (Q.At == Point::Region)
      Result.Regions.back().At = Level(Q.Choices.front().as<int64_t>());
  }
  void end(Module &M) override;
  ProgramPlan soFar() const override {
    return {Settings, std::nullopt, {Result}};
  }

private:
  void add(const Function &F, const PlannedRegion &Entry);
  void linkParts();

  /// A call that may turn out to lead to a part.
  struct Call {
    unsigned Region, Block;
    const Function *Callee;
  };

  Options::Settings Settings;
  bool WantsGraphs;
  PlanConsumer Consume;

  std::optional<ModuleCounts> Counts;
  ModulePlan Result;
  std::vector<Call> Calls;
  DenseMap<const Function *, unsigned> PartNumbers;
};

} // namespace

void Recorder::begin(Module &M, bool UsesHost) {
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

void Recorder::add(const Function &F, const PlannedRegion &Entry) {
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

void Recorder::linkParts() {
  for (auto [Region, Block, Callee] : Calls)
    if (unsigned Part = PartNumbers.lookup(Callee))
      Result.Regions[Region].Blocks[Block].Parts.push_back(Part);
}

void Recorder::finish(Module &M, const Plan &Final) {
  // If the host took over late, what was decided before is what replays.
  if (!Final.UsesHost)
    for (auto [Region, Entry] : zip_equal(Result.Regions, Final.Regions))
      static_cast<PlannedRegion &>(Region) = Entry;
  else if (Result.Regions.empty())
    for (const PlannedRegion &Entry : Final.Regions)
      if (const Function *F = M.getFunction(Entry.Function))
        add(*F, Entry);
  for (RecordedRegion &Region : Result.Regions)
    Region.Function = portableName(Region.Function);
  linkParts();
  copy(Final.Prices, Result.Prices.begin());
  Result.Size = Final.Size;
  Result.Inlined = Final.Inlined;
  Result.Cleaned = Final.Cleaned;
  Result.Time = Final.Time;
}

void Recorder::end(Module &M) {
  // A compile that has failed leaves no plan.
  if (M.getContext().getDiagHandlerPtr()->HasErrors)
    return;
  if (Error E = Consume(soFar()))
    M.getContext().emitError("rbc: " + toString(std::move(E)));
}

std::shared_ptr<Recording> rbc::recordPlan(const Options &Opts,
                                           PlanConsumer Consume) {
  return std::make_shared<Recorder>(Opts, std::move(Consume));
}
