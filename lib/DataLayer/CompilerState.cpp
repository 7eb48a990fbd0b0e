#include "CompilerState.h"
#include "rbc/CompileTimeManager/FoldReferences.h"
#include "rbc/Plan/PlanFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;

struct FunctionView::MemoryAnalyses {
  MemoryAnalyses(Function &F, ScevLite &SL, DominatorTree &Dominators)
      : LibraryFacts(F.getParent()->getTargetTriple()),
        Library(LibraryFacts, &F), Assumptions(F),
        Basic(F.getDataLayout(), F, Library, Assumptions, &Dominators),
        Types(F.hasFnAttribute(Attribute::SanitizeType)), Aliases(Library),
        Deps(F, SL, Aliases) {
    Aliases.addAAResult(Basic);
    Aliases.addAAResult(Scopes);
    Aliases.addAAResult(Types);
  }

  TargetLibraryInfoImpl LibraryFacts;
  TargetLibraryInfo Library;
  AssumptionCache Assumptions;
  BasicAAResult Basic;
  ScopedNoAliasAAResult Scopes;
  TypeBasedAAResult Types;
  AAResults Aliases;
  Dependences Deps;
  DenseMap<const Loop *, std::optional<std::vector<DependentPair>>> Pairs;
};

FunctionView::~FunctionView() = default;

FunctionView::FunctionView(Function &F)
    : F(F), BlockIndices(F.getMaxBlockNumber()) {
  for (BasicBlock &BB : F) {
    BlockIndices[BB.getNumber()] = Blocks.size();
    Blocks.push_back(&BB);
  }
}

FunctionView::LoopNest::LoopNest(Function &F)
    : Dominators(F), Loops(Dominators), Ordered(loopsInOrder(F, Loops)) {
  for (auto [Index, L] : enumerate(Ordered))
    Indices[L] = Index;
}

ArrayRef<Instruction *> FunctionView::body(const BasicBlock &BB) {
  std::vector<Instruction *> &Body = Bodies[&BB];
  if (Body.empty())
    for (Instruction &I : *Blocks[indexOf(BB)]) {
      InstructionIndices[&I] = Body.size();
      Body.push_back(&I);
    }
  return Body;
}

unsigned FunctionView::indexOf(const Instruction &I) {
  std::ignore = body(*I.getParent());
  return InstructionIndices.at(&I);
}

StringRef FunctionView::text(const Instruction &I) {
  if (!Texts)
    Texts.emplace(F, SharedSlots().before(F));
  return (*Texts)[I].ltrim();
}

const Frequencies &FunctionView::frequencies() {
  return Flow ? *Flow : Flow.emplace(Frequencies::compute(F));
}

ScevLite &FunctionView::evolutions() {
  return Evolutions ? *Evolutions
                    : Evolutions.emplace(F, nest().Loops, nest().Dominators);
}

Dependences &FunctionView::dependences() {
  if (!Memory)
    Memory =
        std::make_unique<MemoryAnalyses>(F, evolutions(), nest().Dominators);
  return Memory->Deps;
}

std::optional<ArrayRef<DependentPair>>
FunctionView::dependentPairs(const Loop &L) {
  Dependences &Deps = dependences();
  auto [Known, IsNew] = Memory->Pairs.try_emplace(&L);
  std::vector<DependentPair> Found;
  auto Keep = [&](Instruction &Source, Instruction &Sink,
                  const Dependence &Dep) {
    if (!Dep.isIndependent())
      Found.push_back({&Source, &Sink, Dep});
    return true;
  };
  if (IsNew && Deps.allPairs(L, Keep))
    Known->second = std::move(Found);
  return Known->second;
}

ModuleSlotTracker &FunctionView::slots() {
  if (!Slots)
    Slots.emplace(F.getParent(), /*ShouldInitializeAllMetadata=*/false)
        .incorporateFunction(F);
  return *Slots;
}

CompilerState::Computed &CompilerState::cache() {
  if (!Cache)
    Cache = std::make_unique<Computed>();
  return *Cache;
}

void CompilerState::invalidateFactors(const Function &F) {
  if (!Cache)
    return;
  Cache->Plan.reset();
  if (auto Found = Cache->Views.find(&F); Found != Cache->Views.end())
    Found->second->invalidateText();
}

FunctionView &CompilerState::view(const Function &F) {
  std::unique_ptr<FunctionView> &View = cache().Views[&F];
  if (!View)
    View = std::make_unique<FunctionView>(const_cast<Function &>(F));
  return *View;
}

ModuleProfile &CompilerState::profile() {
  return cache().Profile ? *Cache->Profile : Cache->Profile.emplace(*M);
}

const DriverLimits &CompilerState::driverLimits() {
  if (cache().Limits)
    return *Cache->Limits;
  PassBuilder PB;
  return Cache->Limits.emplace(
      *M,
      findChainsToRemovableSymbols(*M, Pipelines(PB, OptimizationLevel::O2)));
}

ArrayRef<Region> CompilerState::regions(Function &F) {
  std::optional<std::vector<Region>> &Regions = view(F).Regions;
  if (!Regions)
    Regions = selectRegions(F, BlockCounts(F, profile()), Opts);
  return *Regions;
}

const json::Value &CompilerState::plan() {
  if (cache().Plan)
    return *Cache->Plan;
  if (!PlanSoFar)
    return Cache->Plan.emplace(nullptr);
  std::string Text;
  raw_string_ostream OS(Text);
  printPlan(PlanSoFar(), Detail::Plan, OS);
  return Cache->Plan.emplace(cantFail(json::parse(Text)));
}

std::string CompilerState::nameOf(const Function &F) {
  if (F.hasName())
    return escapeName(F.getName());
  return "#" +
         utostr(std::distance(std::as_const(*M).begin(), F.getIterator()));
}

std::string CompilerState::nameOf(const BasicBlock &BB) {
  if (BB.hasName())
    return escapeName(BB.getName());
  return "#" + utostr(view(*BB.getParent()).indexOf(BB));
}

static std::optional<size_t> indexIn(StringRef Step, size_t Size) {
  size_t Index;
  if (Step.consume_front("#") && to_integer(Step, Index, 10) && Index < Size)
    return Index;
  return std::nullopt;
}

Function *CompilerState::findFunction(StringRef Step) {
  if (!Step.starts_with("#"))
    return M->getFunction(unescapeName(Step));
  std::optional<size_t> Index = indexIn(Step, M->size());
  return Index ? &*std::next(M->begin(), *Index) : nullptr;
}

BasicBlock *CompilerState::findBlock(Function &F, StringRef Step) {
  ArrayRef<BasicBlock *> Blocks = view(F).blocks();
  if (std::optional<size_t> Index = indexIn(Step, Blocks.size()))
    return Blocks[*Index];
  // Clang discards names, and then there is no table.
  ValueSymbolTable *Names = F.getValueSymbolTable();
  return Names ? dyn_cast_or_null<BasicBlock>(Names->lookup(unescapeName(Step)))
               : nullptr;
}

std::string CompilerState::pathOf(const Value &V) {
  if (auto *I = dyn_cast<Instruction>(&V))
    return pathOf(*I->getParent()) + "/instructions/" +
           utostr(view(*I->getFunction()).indexOf(*I));
  if (auto *BB = dyn_cast<BasicBlock>(&V))
    return pathOf(*BB->getParent()) + "/blocks/" + nameOf(*BB);
  const auto &F = cast<Function>(V);
  return (F.isDeclaration() ? "/declarations/" : "/functions/") + nameOf(F);
}

std::string CompilerState::pathOf(const Loop &L) {
  const Function &F = *L.getHeader()->getParent();
  return pathOf(F) + "/loops/" + loopName(view(F).indexOf(L));
}

std::optional<std::string> CompilerState::locate(StringRef Type, Value &V) {
  // A pass may hold on to what it has taken out of the module.
  auto *I = dyn_cast<Instruction>(&V);
  BasicBlock *BB = I ? I->getParent() : dyn_cast<BasicBlock>(&V);
  Function *F = BB ? BB->getParent() : dyn_cast<Function>(&V);
  if (!F || !M || F->getParent() != M ||
      F->isDeclaration() != (Type == "declaration"))
    return std::nullopt;
  if (Type == "loop") {
    Loop *L = view(*F).loopOf(*BB);
    return L && L->getHeader() == BB ? std::optional(pathOf(*L)) : std::nullopt;
  }
  if (Type != "region")
    return pathOf(V);
  for (auto [Index, R] : enumerate(regions(*F)))
    if (R.Blocks.front() == BB)
      return pathOf(*F) + "/regions/" + utostr(Index);
  return std::nullopt;
}
