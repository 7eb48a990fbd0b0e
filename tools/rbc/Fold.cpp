//   deduce each function's counts from its counters
//   add up those of the copies of an inline function
//   scale them to a run of the standard length
//   for each unit:
//     raise its learnt counts to those
//     store them only if the next compile would then decide otherwise
//
// Hot code has no counters, so the length of a run has to come from its CPU
// time. That is rough, and the thresholds allow for it.

#include "Fold.h"
#include "Store.h"
#include "rbc/StaticProfile/Counting.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// Instructions as the front end emits them, of which most are optimised away.
constexpr double InstructionsPerSecond = 1e10;
/// A count must grow by this factor to show more than another run's noise.
constexpr double MinGrowth = 4;
/// If less of a run than this has become hot, no file is compiled again for it.
constexpr double MinPromotedShare = 0.005;
/// A unit with this fraction of new code compiles sooner once that is known.
constexpr double MinNewFraction = 0.25;
/// A smaller program is taken to be filled up with code that never ran.
constexpr double MinInstructions = 5000;
constexpr size_t MaxFunctionsNamed = 10;

namespace {

using Version = std::pair<std::string, uint64_t>;

struct Observed {
  const CounterMap::Function *Function;
  /// Both by the index of a learnt count.
  std::vector<double> Counts, Work;
};

struct Unit {
  std::vector<Observed> Functions;
  std::vector<uint64_t> CompiledWith;
};

/// What a run would change in a unit.
struct Update {
  LearntCounts Counts;
  bool IsMostlyNew = false;
  /// The work in code that has counters and is hot: as this run is the first to
  /// show, or as the folder knew already.
  double NewlyHot = 0, KnownHot = 0;
};

class Folding {
public:
  Folding(const Folder &Store, const Collection &Run);
  Expected<RunSummary> run();

private:
  void measure(double Seconds);
  std::vector<uint64_t> scaledCounts(const Observed &O) const;
  Expected<Update> update(StringRef Name, const Unit &U) const;
  std::vector<RunSummary::Function> busiestFunctions() const;

  const Folder &Store;
  std::map<std::string, Unit> Units;
  std::map<Version, std::vector<double>> SharedCounts;
  double CountedWork = 0, TotalWork = 0, Scale = 0;
};

} // namespace

/// Takes the function's own from the start of \p Counters.
static Observed observe(const CounterMap::Function &F,
                        ArrayRef<uint64_t> &Counters) {
  std::vector<FlowArc> Flows;
  for (const CounterMap::Arc &A : F.Arcs) {
    Flows.push_back({A.From, A.To, std::nullopt});
    if (A.HasCounter)
      Flows.back().Count = Counters.consume_front();
  }
  deduceFlows(Flows);

  Observed Result = {&F, {}, {}};
  for (auto [A, Flow] : zip_equal(F.Arcs, Flows)) {
    if (A.Index == CounterMap::None || Flow.Count.value_or(0) == 0)
      continue;
    Result.Counts.resize(std::max<size_t>(Result.Counts.size(), A.Index + 1));
    Result.Work.resize(Result.Counts.size());
    Result.Counts[A.Index] = *Flow.Count;
    Result.Work[A.Index] = *Flow.Count * A.Cost;
  }
  return Result;
}

Folding::Folding(const Folder &Store, const Collection &Run) : Store(Store) {
  for (const CountedObject &Object : Run.Objects) {
    // It may be of another project, or one of configure's probes.
    if (!Store.hasUnit(Object.Map.Unit))
      continue;
    Unit &U = Units[Object.Map.Unit];
    U.CompiledWith.push_back(Object.Map.CompiledWith);
    ArrayRef<uint64_t> Counters = Object.Counters;
    for (const CounterMap::Function &F : Object.Map.Functions)
      U.Functions.push_back(observe(F, Counters));
  }
  measure(Run.Seconds);
}

void Folding::measure(double Seconds) {
  double Instructions = 0;
  bool HasHotCode = false;
  for (const Unit &U : make_second_range(Units)) {
    for (const Observed &O : U.Functions) {
      const CounterMap::Function &F = *O.Function;
      CountedWork += sum_of(O.Work);
      HasHotCode |= F.Counted != CounterMap::Whole;
      if (F.IsShared) {
        auto [It, IsFirst] = SharedCounts.try_emplace({F.Symbol, F.Shape});
        It->second.resize(std::max(It->second.size(), O.Counts.size()));
        for (auto [Sum, Count] : zip(It->second, O.Counts))
          Sum += Count;
        if (!IsFirst)
          continue;
      }
      Instructions += F.Instructions;
    }
  }
  TotalWork =
      std::max(CountedWork, HasHotCode ? Seconds * InstructionsPerSecond : 0.0);
  if (TotalWork > 0)
    Scale = AverageLearntCount * std::max(Instructions, MinInstructions) /
            TotalWork;
}

std::vector<uint64_t> Folding::scaledCounts(const Observed &O) const {
  const CounterMap::Function &F = *O.Function;
  std::vector<uint64_t> Scaled;
  for (double Count :
       F.IsShared ? SharedCounts.at({F.Symbol, F.Shape}) : O.Counts)
    Scaled.push_back(std::ceil(Count * Scale));
  // A function that never returns can lose the count of its calls.
  if (!Scaled.empty())
    Scaled[0] = std::max<uint64_t>(Scaled[0], F.Counted == CounterMap::Whole);
  return Scaled;
}

Expected<Update> Folding::update(StringRef Name, const Unit &U) const {
  bool HasFile = sys::fs::exists(Store.countsFile(Name));
  Expected<LearntCounts> Old = readCounts(Store.countsFile(Name));
  if (!Old)
    return Old.takeError();
  Update Result = {*Old};
  double Size = 0, NewSize = 0;
  for (const Observed &O : U.Functions) {
    const CounterMap::Function &F = *O.Function;
    std::string Key = learntName(F.Symbol);
    const LearntCounts::Record *Known = Old->find(Key, F.Shape);
    Size += F.Instructions;
    // The unit's first file takes the place of the seed.
    if (F.Counted == CounterMap::Nothing && !HasFile &&
        sys::fs::exists(Store.seedFile()))
      Result.Counts.raise(Key, LearntCounts::AnyShape, HotLearntCount);
    std::vector<uint64_t> Counts = scaledCounts(O);
    // Without its record, part of a function can show only that it is hot.
    if (!Known && F.Counted != CounterMap::Whole) {
      if (!Old->isHot(Key) && LearntCounts::Record{F.Shape, Counts}.isHot()) {
        Result.Counts.raise(Key, LearntCounts::AnyShape, HotLearntCount);
        Result.NewlyHot += sum_of(O.Work);
      }
      continue;
    }

    NewSize += Known ? 0 : F.Instructions;
    Result.Counts.raise(Key, F.Shape, Counts);
    for (auto [Index, Work] : enumerate(O.Work)) {
      uint64_t Before = Known ? Known->count(Index) : 0;
      if (Before >= HotLearntCount)
        Result.KnownHot += Work;
      else if (Counts[Index] >= HotLearntCount &&
               Counts[Index] > MinGrowth * Before)
        Result.NewlyHot += Work;
    }
  }
  Result.IsMostlyNew = NewSize > 0 && NewSize >= MinNewFraction * Size;
  return Result;
}

std::vector<RunSummary::Function> Folding::busiestFunctions() const {
  std::map<std::pair<StringRef, StringRef>, RunSummary::Function> ByName;
  for (const auto &[Name, U] : Units) {
    for (const Observed &O : U.Functions) {
      const CounterMap::Function &F = *O.Function;
      if (double Work = sum_of(O.Work))
        ByName
            .try_emplace({F.Symbol, F.IsShared ? StringRef() : Name},
                         RunSummary::Function{F.Symbol, Name})
            .first->second.Share += Work / TotalWork;
    }
  }
  std::vector<RunSummary::Function> Result;
  append_range(Result, make_second_range(ByName));
  stable_sort(Result, [](auto &A, auto &B) { return A.Share > B.Share; });
  Result.resize(std::min(Result.size(), MaxFunctionsNamed));
  return Result;
}

Expected<RunSummary> Folding::run() {
  RunSummary Summary;
  if (TotalWork == 0)
    return Summary;
  Summary.InstrumentedShare = CountedWork / TotalWork;
  Summary.Functions = busiestFunctions();

  std::vector<Update> Updates;
  double Hot = 0;
  for (const auto &[Name, U] : Units) {
    Expected<Update> Next = update(Name, U);
    if (!Next)
      return Next.takeError();
    Hot += Next->NewlyHot + Next->KnownHot;
    Updates.push_back(std::move(*Next));
  }

  bool Pays = Hot >= MinPromotedShare * TotalWork;
  for (auto [Entry, Change] : zip_equal(Units, Updates)) {
    const auto &[Name, U] = Entry;
    bool Changes = Change.IsMostlyNew || (Pays && Change.NewlyHot > 0);
    const LearntCounts &Counts = Change.Counts;
    if (Changes)
      if (Error E = writeFile(Store.countsFile(Name),
                              [&](raw_ostream &OS) { Counts.write(OS); }))
        return E;
    // Its counts may have come by a merge, or in the middle of its compile.
    bool IsBehind =
        Pays && Change.KnownHot > 0 &&
        !is_contained(U.CompiledWith, xxh3_64bits(Store.countsFor(Name)));
    if (!Changes && !IsBehind)
      continue;
    if (Error E = markPending(Store, Name))
      return E;
    Summary.Pending.push_back(Name);
    Summary.PromotedShare += (Change.NewlyHot + Change.KnownHot) / TotalWork;
  }
  return Summary;
}

Expected<RunSummary> rbc::mergeRun(const Folder &Store, const Collection &Run) {
  return Folding(Store, Run).run();
}
