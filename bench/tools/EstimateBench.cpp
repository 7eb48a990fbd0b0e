// Compares rbc's static estimate, and LLVM's, with the counts in a module.
// Prints JSON for `bench/run estimate` and `bench/run fit-heuristics`.

#include "StaticProfile/BranchEstimator.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"
#include <ctime>

using namespace llvm;
using namespace rbc;

namespace {

enum class Task { Score, Evidence, Time, TimeOurs };

struct CountedFunction {
  Function *F;
  Frequencies Truth;
  double Calls;
};

/// LLVM's estimate, with the analyses that it is built on.
struct Trees {
  explicit Trees(Function &F) : Dom(F), PostDom(F), Loops(Dom) {}
  DominatorTree Dom;
  PostDominatorTree PostDom;
  LoopInfo Loops;
};
struct StockEstimate {
  StockEstimate(Function &F, Trees &T, const TargetLibraryInfo &Library)
      : Branches(F, T.Loops, &Library, &T.Dom, &T.PostDom),
        Blocks(F, Branches, T.Loops) {}
  double block(const BasicBlock &BB) const {
    return Blocks.getBlockFreq(&BB).getFrequency();
  }
  double probability(const BasicBlock &BB, unsigned Successor) const {
    return Branches.getEdgeProbability(&BB, Successor).getNumerator();
  }
  BranchProbabilityInfo Branches;
  BlockFrequencyInfo Blocks;
};

struct Score {
  template <typename EstimateT>
  void add(const CountedFunction &Counted, const EstimateT &Estimate);
  json::Object toJSON() const {
    return json::Object{{"miss_rate", Missed / Branches},
                        {"hot_quarter", Found / Hottest},
                        {"hot_quarter_per_function", FoundShares / Functions}};
  }

  double Missed = 0, Branches = 0;
  double Found = 0, Hottest = 0, FoundShares = 0, Functions = 0;
};

} // namespace

/// The weight of the quarter of blocks that rank first. Each pair is a rank and
/// a weight. Blocks that tie for the last places count by their mean.
static double
weightOfTopQuarter(MutableArrayRef<std::pair<double, double>> Blocks) {
  sort(Blocks, std::greater<>());
  size_t Places = divideCeil(Blocks.size(), 4), Tied = 0;
  double Last = Blocks[Places - 1].first, Above = 0, TiedWeight = 0;
  for (auto [Rank, Weight] : Blocks) {
    if (std::abs(Rank - Last) <= 1e-9 * Last) {
      ++Tied;
      TiedWeight += Weight;
    } else if (Rank > Last) {
      --Places;
      Above += Weight;
    }
  }
  return Above + TiedWeight * Places / Tied;
}

template <typename EstimateT>
void Score::add(const CountedFunction &Counted, const EstimateT &Estimate) {
  SmallVector<std::pair<double, double>> Guessed, Best;
  for (const BasicBlock &BB : *Counted.F) {
    double Runs = Counted.Calls * Counted.Truth.block(BB);
    Guessed.push_back({Estimate.block(BB), Runs});
    Best.push_back({Runs, Runs});
    if (!isa<BranchInst>(BB.getTerminator()) || succ_size(&BB) != 2)
      continue;
    double First = Estimate.probability(BB, 0),
           Second = Estimate.probability(BB, 1);
    Branches += Runs;
    Missed +=
        Runs *
        (First == Second ? 0.5 : Counted.Truth.probability(BB, First > Second));
  }
  // In a function without branches there is nothing to find.
  if (all_of(*Counted.F,
             [](const BasicBlock &BB) { return succ_size(&BB) < 2; }))
    return;
  double Got = weightOfTopQuarter(Guessed), Possible = weightOfTopQuarter(Best);
  Found += Got;
  Hottest += Possible;
  FoundShares += Got / Possible;
  ++Functions;
}

/// Takes the profile out of \p M, and returns it for the functions that ran.
static std::vector<CountedFunction> takeCounts(Module &M) {
  ModuleProfile Profile(M);
  std::vector<CountedFunction> Result;
  for (Function &F : M)
    if (F.hasProfileData() && Profile.entryCount(F) > 0)
      Result.push_back({&F, Profile.frequencies(F), Profile.entryCount(F)});
  for (Function &F : M) {
    F.setMetadata(LLVMContext::MD_prof, nullptr);
    for (Instruction &I : instructions(F))
      I.setMetadata(LLVMContext::MD_prof, nullptr);
  }
  return Result;
}

/// LLVM's estimate knows of __builtin_expect only once it is lowered.
static void lowerHints(Module &M) {
  FunctionAnalysisManager Unused;
  for (Function &F : M)
    LowerExpectIntrinsicPass().run(F, Unused);
}

static json::Value score(Module &M, const TargetLibraryInfo &Library) {
  std::vector<CountedFunction> Functions = takeCounts(M);
  Score Ours, Plain, Stock, Perfect;
  for (const CountedFunction &Counted : Functions) {
    Ours.add(Counted, Frequencies::compute(*Counted.F));
    Plain.add(Counted, Frequencies::compute(*Counted.F, {/*IsPlain=*/true}));
    Perfect.add(Counted, Counted.Truth);
  }
  lowerHints(M);
  for (const CountedFunction &Counted : Functions) {
    Trees T(*Counted.F);
    Stock.add(Counted, StockEstimate(*Counted.F, T, Library));
  }
  return json::Object{{"rbc", Ours.toJSON()},
                      {"plain", Plain.toJSON()},
                      {"llvm", Stock.toJSON()},
                      {"best", Perfect.toJSON()}};
}

/// For each branch that ran: its successors' counts and marks, whether the
/// trees apply, and the successor that a trip count favours.
static json::Value evidence(Module &M) {
  json::Array Result;
  for (const auto &[F, Truth, Calls] : takeCounts(M)) {
    BlockGraph Graph(*F);
    LoopForest Loops(Graph);
    BranchEstimator Estimator(Graph, Loops);
    std::vector<double> Counts(Graph.Target.size());
    for (const BasicBlock &BB : *F)
      for (auto [I, Edge] : enumerate(Graph.edges(BB.getNumber())))
        Counts[Edge] = Calls * Truth.edge(BB, I);
    std::vector<double> Own = Counts;
    for (const BlockGraph::Shortcut &S : Graph.shortcuts())
      Own[S.Through] = std::max(Own[S.Through] - Counts[S.Edge], 0.0);

    for (unsigned Node : Loops.order()) {
      ArrayRef<double> Out = Graph.slice(Own, Node);
      if (Out.size() < 2 || *max_element(Out) < 1)
        continue;
      BranchEvidence Found = Estimator.gatherEvidence(Node);
      std::vector<json::Array> Marks(Out.size());
      for (auto [By, Successor] : Found.Marks)
        Marks[Successor].push_back(to_underlying(By));
      json::Array AllMarks;
      for (json::Array &Each : Marks)
        AllMarks.push_back(std::move(Each));
      std::optional<unsigned> Likelier;
      if (Found.Trips)
        Likelier = Found.Stay ^ (*Found.Trips < 1);
      Result.push_back(
          json::Object{{"counts", json::Array(Out)},
                       {"marks", std::move(AllMarks)},
                       {"is_branch", isa<BranchInst>(Graph.terminator(Node))},
                       {"has_features", Found.HasFeatures},
                       {"counted", Likelier}});
    }
  }
  return Result;
}

/// The least CPU time that \p Job takes.
static double seconds(function_ref<void()> Job) {
  constexpr unsigned Repetitions = 5;
  double Least = HUGE_VAL;
  for (unsigned Round = 0; Round < Repetitions; ++Round) {
    std::clock_t Start = std::clock();
    Job();
    Least = std::min(Least, double(std::clock() - Start) / CLOCKS_PER_SEC);
  }
  return Least;
}

static double secondsForAll(Module &M, function_ref<void(Function &)> Job) {
  return seconds([&] {
    for (Function &F : M)
      if (!F.isDeclaration())
        Job(F);
  });
}

static double timeOurs(Module &M) {
  return secondsForAll(M, [](Function &F) { Frequencies::compute(F); });
}

static json::Value time(Module &M, const TargetLibraryInfo &Library) {
  json::Object Result;
  Result["counts"] = seconds([&] {
    ModuleProfile Profile(M);
    for (Function &F : M)
      if (!F.isDeclaration() && !Profile.neverRan(F))
        Profile.count(F.getEntryBlock());
  });
  takeCounts(M);
  Result["rbc"] = timeOurs(M);
  lowerHints(M);
  Result["trees"] = secondsForAll(M, [](Function &F) { Trees T(F); });
  Result["llvm"] = secondsForAll(M, [&](Function &F) {
    Trees T(F);
    StockEstimate Estimate(F, T, Library);
  });
  return Result;
}

int main(int argc, char **argv) {
  cl::opt<std::string> Input(cl::Positional, cl::Required,
                             cl::desc("<module>"));
  cl::opt<Task> What(
      cl::Required,
      cl::values(
          clEnumValN(Task::Score, "score", "Compare estimates with counts"),
          clEnumValN(Task::Evidence, "evidence", "List marks with counts"),
          clEnumValN(Task::Time, "time", "Time the estimates"),
          clEnumValN(Task::TimeOurs, "time-rbc", "Time only rbc's")));
  cl::ParseCommandLineOptions(argc, argv);

  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Input, Problem, Context);
  if (!M) {
    Problem.print(argv[0], errs());
    return 1;
  }
  TargetLibraryInfoImpl LibraryFacts(M->getTargetTriple());
  TargetLibraryInfo Library(LibraryFacts);
  outs() << (What == Task::Score      ? score(*M, Library)
             : What == Task::Evidence ? evidence(*M)
             : What == Task::Time     ? time(*M, Library)
                                      : timeOurs(*M))
         << '\n';
}
