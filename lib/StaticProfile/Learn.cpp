// The compiler's part of a learning build.
//
//   for each function, but for small ones that will be inlined:
//     if counts were learnt for this body: attach them
//     if it is hot:                  mark it, and count only its cold paths
//     else if it was hot before an edit:  mark it, and count nothing
//     else:                               count its edges
//
// A marked function gets at least level 3, which is within a few per cent of
// level 4. So code that has no counters can never turn out to be slow.

#include "Increments.h"
#include "LearntEdges.h"
#include "rbc/Learning/Request.h"
#include "rbc/Options/Notes.h"
#include "rbc/StaticProfile/Counting.h"
#include "rbc/StaticProfile/LearningCounters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Instrumentation/InstrProfiling.h"

using namespace llvm;
using namespace rbc;

/// An inline or static function without loops is left to be counted by its
/// callers up to this size. Counters in layers of such functions would cost
/// more than all the rest.
constexpr unsigned MaxUncountedInstructions = 100;

namespace {

class Learner {
public:
  Learner(Module &M, ModuleAnalysisManager &AM, const LearningRequest &Request);
  void run();

private:
  using Record = LearntCounts::Record;

  bool isSmall(const Function &F) const;
  void findRenamed();
  void visit(Function &F);
  GlobalVariable &createCounters();
  void insertIncrements();

  Module &M;
  ModuleAnalysisManager &AM;
  CallFacts Facts;
  LearntCounts Learnt;
  DenseSet<const Function *> Small;
  /// By shape, the hot records whose names no function has any more.
  std::map<uint64_t, StringRef> FormerNames;
  CounterMap Map;
  std::vector<CounterPlan::Counter> Counters;
};

} // namespace

Learner::Learner(Module &M, ModuleAnalysisManager &AM,
                 const LearningRequest &Request)
    : M(M), AM(AM), Facts(M, AM, CallFacts::Learning) {
  if (unsigned Line = Learnt.read(Request.Counts))
    printNote(M.getSourceFileName() + ": line " + Twine(Line) +
              " of its counts in .rbc is damaged, and is not used");
  // Only there does the launcher link the runtime.
  if (M.getTargetTriple().isOSLinux())
    Map.Unit = Request.Unit;
  Map.CompiledWith = xxh3_64bits(Request.Counts);
}

bool Learner::isSmall(const Function &F) const {
  if (!F.isDiscardableIfUnused() || F.hasFnAttribute(Attribute::NoInline) ||
      F.getInstructionCount() > MaxUncountedInstructions || F.hasAddressTaken())
    return false;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.empty() &&
         none_of(instructions(F), [&](const Instruction &I) {
           return isRealCall(I) && Facts.isRecursive(cast<CallBase>(I));
         });
}

void Learner::findRenamed() {
  StringSet<> Present;
  for (const Function *F : Facts.functions())
    Present.insert(learntName(F->getName()));
  for (const auto &[Name, Versions] : Learnt.records())
    for (const Record &R : Versions)
      if (R.isHot() && !Present.contains(Name))
        FormerNames[R.Shape] = Name;
}

void Learner::visit(Function &F) {
  CounterMap::Function Entry;
  std::string Name = learntName(F.getName());
  Entry.Symbol =
      all_of(F.getName(), [](char C) { return C > ' '; }) && F.hasName()
          ? F.getName().str()
          : Name;
  Entry.Shape = shapeOf(F);
  Entry.IsShared = hasCopiesElsewhere(F);
  Entry.Instructions = F.getInstructionCount();

  const Record *Known = Learnt.find(Name, Entry.Shape);
  if (auto It = FormerNames.find(Entry.Shape);
      !Known && It != FormerNames.end()) {
    Entry.Symbol = It->second;
    Known = Learnt.find(It->second, Entry.Shape);
  }
  bool IsHot = Known ? Known->isHot() : Learnt.isHot(Name);
  if (IsHot && Known)
    F.addFnAttr(LearntHotAttribute);
  else if (IsHot && !F.hasFnAttribute(Attribute::Cold))
    F.addFnAttr(Attribute::Hot);
  if (!Known && !IsHot)
    Known = Learnt.find(Name, LearntCounts::AnyShape);

  LearntEdges Edges(F);
  if (Known)
    Edges.attach(*Known);
  if (Map.Unit.empty())
    return;
  Entry.Counted = !IsHot  ? CounterMap::Whole
                  : Known ? CounterMap::ColdPaths
                          : CounterMap::Nothing;
  if (Entry.Counted != CounterMap::Nothing) {
    CounterPlan Plan(F, Counting::Edges, Facts);
    LearntEdges::Placement Placed =
        IsHot ? Edges.countColdPaths(
                    Plan, *Known,
                    [&](const Function *F) { return Small.contains(F); })
              : Edges.countAll(Plan);
    Entry.Arcs = std::move(Placed.Arcs);
    append_range(Counters, Placed.Counters);
  }
  Map.Functions.push_back(std::move(Entry));
}

/// Has LLVM make the array and the data that its runtime expects beside it, by
/// lowering one increment in a function that exists for nothing else.
GlobalVariable &Learner::createCounters() {
  std::string Text = Map.text();
  uint64_t Hash = xxh3_64bits(Text) & NamedInstrProfRecord::FUNC_HASH_MASK;
  std::string Name = LearningRecordPrefix.str() + utohexstr(Hash);
  Function *Holder = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), /*isVarArg=*/false),
      GlobalValue::PrivateLinkage, Name, M);
  IRBuilder<> Builder(BasicBlock::Create(M.getContext(), "", Holder));
  Builder.CreateIntrinsic(
      Intrinsic::instrprof_increment,
      {Builder.CreateGlobalString(Text, getInstrProfNameVarPrefix() + Name,
                                  /*AddressSpace=*/0, &M, /*AddNull=*/false),
       Builder.getInt64(Hash),
       Builder.getInt32(std::max<size_t>(Counters.size(), 1)),
       Builder.getInt32(0)});
  Builder.CreateRetVoid();

  // LLVM would take its slowest compression to the map.
  bool Compresses = DoInstrProfNameCompression;
  DoInstrProfNameCompression = false;
  InstrProfilingLoweringPass(InstrProfOptions()).run(M, AM);
  DoInstrProfNameCompression = Compresses;
  AM.invalidate(M, PreservedAnalyses::none());
  Holder->eraseFromParent();
  return *M.getNamedGlobal((getInstrProfCountersVarPrefix() + Name).str());
}

void Learner::insertIncrements() {
  GlobalVariable &Array = createCounters();
  MDNode *Tag = counterAliasTag(M);
  for (auto [Index, Counter] : enumerate(Counters)) {
    auto [Before, Step] = makeRoomFor(Counter);
    IRBuilder<> Builder(Before);
    Value *Address =
        Builder.CreateConstInBoundsGEP1_32(Step->getType(), &Array, Index);
    Instruction *Old = Builder.CreateLoad(Step->getType(), Address);
    Instruction *New =
        Builder.CreateStore(Builder.CreateAdd(Old, Step), Address);
    for (Instruction *Access : {Old, New}) {
      Access->setMetadata(LLVMContext::MD_tbaa, Tag);
      Access->setNoSanitizeMetadata();
    }
  }
}

/// The summary of a typical run of the standard length. A real one would change
/// with every run, and every object with it.
static void setStandardSummary(Module &M) {
  constexpr uint64_t NumCounts = 1'000'000, MaxHeat = 10'000;
  SummaryEntryVector Cutoffs;
  // The hottest 99% of the run ends at the average count, 99.9% at a tenth.
  for (uint32_t Cutoff : ProfileSummaryBuilder::DefaultCutoffs)
    Cutoffs.emplace_back(Cutoff,
                         AverageLearntCount * 100 *
                             (ProfileSummary::Scale - Cutoff) /
                             ProfileSummary::Scale,
                         /*NumCounts=*/1);
  uint64_t MaxCount = MaxHeat * AverageLearntCount;
  M.setProfileSummary(ProfileSummary(ProfileSummary::PSK_Instr, Cutoffs,
                                     NumCounts * AverageLearntCount, MaxCount,
                                     MaxCount, MaxCount, NumCounts,
                                     /*NumFunctions=*/NumCounts)
                          .getMD(M.getContext()),
                      ProfileSummary::PSK_Instr);
}

void Learner::run() {
  findRenamed();
  for (const Function *F : Facts.functions())
    if (isSmall(*F))
      Small.insert(F);
  for (Function *F : Facts.functions())
    if (!Small.contains(F) && !F->hasOptNone())
      visit(*F);
  if (any_of(M, [](const Function &F) { return F.hasProfileData(); }))
    setStandardSummary(M);
  if (!Map.Functions.empty())
    insertIncrements();
}

PreservedAnalyses LearnPass::run(Module &M, ModuleAnalysisManager &AM) {
  std::optional<LearningRequest> Request =
      LearningRequest::find(Text, M.getSourceFileName());
  // The user's own profile or instrumentation comes first.
  if (!Request || M.getProfileSummary(/*IsCS=*/false) ||
      Intrinsic::getDeclarationIfExists(&M, Intrinsic::instrprof_increment))
    return PreservedAnalyses::all();
  Learner(M, AM, *Request).run();
  return PreservedAnalyses::none();
}
