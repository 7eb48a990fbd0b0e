#include "rbc/StaticProfile/PortableCounts.h"
#include "rbc/Plan/Names.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>

using namespace llvm;
using namespace rbc;

/// Whether \p BB is such a block as splitting an edge makes.
static bool onlyForwards(const BasicBlock &BB) {
  const auto *Jump = dyn_cast<BranchInst>(&BB.front());
  return Jump && Jump->isUnconditional() && BB.getSinglePredecessor();
}

static unsigned waysOf(const Instruction &I) {
  return isa<SelectInst>(I) ? 2 : I.isTerminator() ? I.getNumSuccessors() : 0;
}

namespace {

/// The instructions of a function that can have counts.
template <typename InstructionT> struct Sites {
  template <typename FunctionT> explicit Sites(FunctionT &F) {
    for (auto &BB : F)
      for (InstructionT &I : BB) {
        if (waysOf(I) > 1)
          Branches.push_back(&I);
        if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
          IndirectCalls.push_back(&I);
      }
  }

  /// As branch and successor.
  std::vector<std::pair<InstructionT *, unsigned>> edges() const {
    std::vector<std::pair<InstructionT *, unsigned>> Edges;
    for (InstructionT *I : Branches)
      for (unsigned Way : seq(I->isTerminator() ? waysOf(*I) : 0))
        Edges.emplace_back(I, Way);
    return Edges;
  }

  std::vector<InstructionT *> Branches, IndirectCalls;
};

} // namespace

/// Is the same before and after edges are split.
static std::string shapeOf(const Function &F) {
  std::vector<unsigned> Places(F.getMaxBlockNumber());
  unsigned Next = 0;
  for (const BasicBlock &BB : F)
    if (!onlyForwards(BB))
      Places[BB.getNumber()] = Next++;

  std::vector<stable_hash> Words;
  for (const BasicBlock &BB : F) {
    if (onlyForwards(BB))
      continue;
    Words.push_back(count_if(BB, IsaPred<SelectInst>));
    Words.push_back(succ_size(&BB));
    for (const BasicBlock *To : successors(&BB)) {
      while (onlyForwards(*To))
        To = To->getSingleSuccessor();
      Words.push_back(Places[To->getNumber()]);
    }
  }
  return formatv("{0:x-8}", uint32_t(stable_hash_combine(Words)));
}

static void dropEmptyTail(CountRows &Rows) {
  while (!Rows.empty() && Rows.back().empty())
    Rows.pop_back();
}

static void takeExtrasOfIR(const Function &F,
                           const Sites<const Instruction> &In,
                           FunctionCounts &Counts) {
  for (const Instruction *Call : In.IndirectCalls) {
    std::vector<uint64_t> &Row = Counts.Targets.emplace_back();
    uint64_t Runs = 0;
    for (auto [Target, Count] : getValueProfDataFromInst(
             *Call, IPVK_IndirectCallTarget, UINT32_MAX, Runs))
      append_values(Row, Target, Count);
    if (!Row.empty())
      Row.insert(Row.begin(), Runs);
  }
  dropEmptyTail(Counts.Targets);
  // Blocks are numbered as they are made, so this is the order of splitting.
  std::map<unsigned, unsigned> EdgeIntoBlock;
  for (auto [Index, Edge] : enumerate(In.edges()))
    if (const BasicBlock *To = Edge.first->getSuccessor(Edge.second);
        onlyForwards(*To))
      EdgeIntoBlock[To->getNumber()] = Index;
  append_range(Counts.SplitEdges, make_second_range(EdgeIntoBlock));
  Counts.IsHinted = F.hasFnAttribute(Attribute::InlineHint);
  Counts.IsCold = F.hasFnAttribute(Attribute::Cold);
}

static FunctionCounts take(const Function &F, CountKind Kind) {
  FunctionCounts Counts;
  Counts.Name = portableName(F.getName());
  Counts.Shape = shapeOf(F);
  Counts.Calls = F.getEntryCount()->getCount();
  Sites<const Instruction> In(F);
  for (const Instruction *Branch : In.Branches) {
    // The source gives the weights of __builtin_expect again.
    SmallVector<uint32_t> Weights;
    if (!hasBranchWeightOrigin(*Branch))
      extractBranchWeights(*Branch, Weights);
    Counts.Weights.emplace_back(Weights.begin(), Weights.end());
  }
  dropEmptyTail(Counts.Weights);
  if (Kind == CountKind::IR)
    takeExtrasOfIR(F, In, Counts);
  return Counts;
}

std::optional<ModuleCounts> rbc::takeCounts(const Module &M, CountKind Kind) {
  std::unique_ptr<ProfileSummary> Whole(
      ProfileSummary::getFromMD(M.getProfileSummary(/*IsCS=*/false)));
  if (!Whole || Whole->getKind() != ProfileSummary::PSK_Instr)
    return std::nullopt;
  ModuleCounts Counts{Kind,
                      {Whole->getTotalCount(),
                       Whole->getMaxCount(),
                       Whole->getMaxInternalCount(),
                       Whole->getMaxFunctionCount(),
                       Whole->getNumCounts(),
                       Whole->getNumFunctions(),
                       {}},
                      {},
                      {}};
  for (const ProfileSummaryEntry &Entry : Whole->getDetailedSummary())
    Counts.Summary.Cutoffs.push_back(
        {Entry.Cutoff, Entry.MinCount, Entry.NumCounts});
  if (!Counts.Summary.isUsable())
    return std::nullopt;
  for (const Function &F : M)
    if (!F.isDeclaration() && F.hasName() && F.getEntryCount())
      Counts.Functions.push_back(take(F, Kind));
    else if (isMarkedAsLinked(F))
      Counts.Linked.push_back(portableName(F.getName()));
  return Counts;
}

static void applyExtrasOfIR(const FunctionCounts &Counts, Function &F,
                            const Sites<Instruction> &In) {
  for (auto [Call, Row] : zip(In.IndirectCalls, Counts.Targets)) {
    SmallVector<InstrProfValueData> Targets;
    for (size_t I = 1; I + 1 < Row.size(); I += 2)
      Targets.push_back({Row[I], Row[I + 1]});
    if (!Targets.empty())
      annotateValueSite(*F.getParent(), *Call, Targets, Row.front(),
                        IPVK_IndirectCallTarget, Targets.size());
  }
  // After a link, this is how a local function is known as a target.
  if (Counts.Calls)
    createPGOFuncNameMetadata(F, getIRPGOFuncName(F));
  auto Edges = In.edges();
  for (unsigned Index : Counts.SplitEdges)
    if (Index < Edges.size() && !isa<IndirectBrInst>(Edges[Index].first))
      SplitCriticalEdge(Edges[Index].first, Edges[Index].second);
  if (Counts.IsHinted)
    F.addFnAttr(Attribute::InlineHint);
  if (Counts.IsCold && !F.hasFnAttribute(Attribute::Hot))
    F.addFnAttr(Attribute::Cold);
}

static void apply(const FunctionCounts &Counts, Function &F, CountKind Kind) {
  F.setEntryCount(Counts.Calls);
  Sites<Instruction> In(F);
  for (auto [Branch, Row] : zip(In.Branches, Counts.Weights))
    if (Row.size() == waysOf(*Branch))
      setFittedBranchWeights(*Branch, Row, /*IsExpected=*/false);
  if (Kind == CountKind::IR)
    applyExtrasOfIR(Counts, F, In);
}

static void applySummary(const CountSummary &S, Module &M, CountKind Kind) {
  SummaryEntryVector Cutoffs;
  for (const std::vector<uint64_t> &Row : S.Cutoffs)
    Cutoffs.emplace_back(Row[0], Row[1], Row[2]);
  M.setProfileSummary(ProfileSummary(ProfileSummary::PSK_Instr, Cutoffs,
                                     S.Total, S.Max, S.MaxInternal, S.MaxCalls,
                                     S.Counters, S.Functions)
                          .getMD(M.getContext()),
                      ProfileSummary::PSK_Instr);
  if (Kind != CountKind::FrontEnd)
    return;
  // Clang puts its summary first, and ModuleProfile knows its counts by that.
  NamedMDNode &Flags = *M.getModuleFlagsMetadata();
  SmallVector<MDNode *> Order(Flags.operands());
  std::rotate(Order.begin(), std::prev(Order.end()), Order.end());
  for (auto [Index, Flag] : enumerate(Order))
    Flags.setOperand(Index, Flag);
}

void rbc::applyCounts(const ModuleCounts &Counts, Module &M) {
  applySummary(Counts.Summary, M, Counts.Kind);
  StringMap<const FunctionCounts *> ByName;
  for (const FunctionCounts &Entry : Counts.Functions)
    ByName[Entry.Name] = &Entry;
  StringSet<> Linked(from_range, Counts.Linked);
  for (Function &F : M) {
    std::string Name = portableName(F.getName());
    const FunctionCounts *Own = ByName.lookup(Name);
    if (F.isDeclaration() && Linked.contains(Name))
      markAsLinked(F);
    else if (Own && !F.isDeclaration() && Own->Shape == shapeOf(F))
      apply(*Own, F, Counts.Kind);
  }
}
