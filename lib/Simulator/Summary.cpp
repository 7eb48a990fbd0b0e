#include "rbc/Simulator/Summary.h"
#include "rbc/Machine/Listing.h"
#include "rbc/RegionSelect/Regions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

static constexpr unsigned FormatVersion = 1;
/// Above this share of library cycles, the summary says what that means.
static constexpr double NotableLibraryShare = 0.2;

static double ratio(uint64_t Part, uint64_t Whole) {
  return Whole ? double(Part) / Whole : 0;
}

Summary::Summary(const RunResult &Run, const Description &MD,
                 const Options &Opts, const CompileOptions &Compiled,
                 HostSeconds Host)
    : Run(Run), MD(MD), Compiled(Compiled), Host(Host) {
  Total.UnitCycles.resize(MD.Units.size());
  DenseMap<const BasicBlock *, size_t> RegionOf;
  std::map<std::string, InstrStatistics> ByLine;
  for (const BlockStatistics &B : Run.Counted.Blocks) {
    auto *F = const_cast<Function *>(B.In->Source);
    if (Functions.empty() || Functions.back().In != F) {
      Functions.push_back({F, "", {}});
      for (auto [Number, R] : enumerate(selectRegions(*F, {*F, 1}, Opts))) {
        for (const BasicBlock *BB : R.Blocks)
          RegionOf[BB] = Regions.size();
        Regions.push_back({F, "region " + utostr(Number), {}});
      }
    }
    Total.add(B.Total);
    Functions.back().Total.add(B.Total);
    Regions[RegionOf.at(B.In->Blocks[B.Number].Origin)].Total.add(B.Total);
    Blocks.push_back({F, "b" + utostr(B.Number), B.Total});
    for (auto [I, Counted] : zip_equal(B.In->Blocks[B.Number].Code, B.Code)) {
      InstrStatistics &Sum = ByLine[sourceLine(I)];
      Sum.Runs += Counted.Runs;
      Sum.Cycles += Counted.Cycles;
    }
  }
  for (auto &[Place, Sum] : ByLine)
    if (!Place.empty() && Sum.Runs)
      Lines.push_back({Place, Sum});
  stable_sort(Lines, [](const SourceLine &A, const SourceLine &B) {
    return A.Total.Cycles > B.Total.Cycles;
  });
  erase_if(Regions, [](const Row &R) { return !R.Total.Instructions; });
  for (std::vector<Row> *Rows : {&Functions, &Regions, &Blocks})
    stable_sort(*Rows, [](const Row &A, const Row &B) {
      return A.Total.Cycles > B.Total.Cycles;
    });
}

double Summary::libraryShare() const {
  uint64_t Cycles = 0;
  for (const LibraryUse &Use : make_second_range(Run.Counted.Library))
    Cycles += Use.Cycles + Use.CacheCycles;
  return ratio(Cycles, Total.Cycles);
}

void Summary::printTotals(raw_ostream &OS) const {
  auto Line = [&](const Twine &Name, uint64_t Count, uint64_t Of,
                  const Twine &What) {
    OS << formatv("{0,-26} {1,15:N} {2,7:P1} {3}\n", Name.str(), Count,
                  ratio(Count, Of), What.str());
  };
  OS << formatv("{0,-26} {1,15}\n{2,-26} {3,15:N}\n{4,-26} {5,15:N}\n"
                "{6,-26} {7,15:F3}\n",
                "machine", MD.Name, "cycles", Total.Cycles, "instructions",
                Total.Instructions, "ipc",
                ratio(Total.Instructions, Total.Cycles));
  for (auto [Name, Cycles] : zip_equal(StallNames, Total.Stalls))
    Line("stall: " + Name, Cycles, Total.Cycles, "of cycles");
  for (auto [U, Busy] : zip_equal(MD.Units, Total.UnitCycles))
    Line("unit: " + U.Name, Busy, Total.Cycles * U.Count, "busy");
  auto &Events = Total.Events;
  Line("mispredictions", Events[Mispredict], Events[Prediction], "of branches");
  Line("instruction cache misses", Events[InstructionMiss], Total.Instructions,
       "of instructions");
  Line("data cache misses", Events[DataMiss], Events[DataLookup],
       "of accesses");
  if (MD.Level2Cache.Size)
    Line("level 2 cache misses", Events[Level2Miss], Events[Level2Lookup],
         "of lookups");
  if (MD.Prefetches != Prefetcher::None)
    Line("useful prefetches", Events[UsefulPrefetch], Events[Prefetch],
         "of prefetches");
  if (libraryShare() > NotableLibraryShare)
    OS << formatv(
        "\nLibrary calls take {0:P0} of all cycles. Their code is not "
        "simulated: its cost is an\nestimate from the description, "
        "which better scheduling does not change.\n",
        libraryShare());
}

void Summary::printLibrary(raw_ostream &OS, unsigned Top) const {
  std::vector<std::pair<std::string, LibraryUse>> Library;
  append_range(Library, Run.Counted.Library);
  auto CyclesOf = [](LibraryUse Use) { return Use.Cycles + Use.CacheCycles; };
  stable_sort(Library, [&](auto &A, auto &B) {
    return CyclesOf(A.second) > CyclesOf(B.second);
  });
  OS << formatv("\n{0,15} {1,7} {2,12}  library function\n", "cycles", "share",
                "calls");
  for (auto &[Name, Use] : ArrayRef(Library).take_front(Top))
    OS << formatv("{0,15:N} {1,7:P1} {2,12:N}  {3}\n", CyclesOf(Use),
                  ratio(CyclesOf(Use), Total.Cycles), Use.Calls, Name);
}

void Summary::printText(raw_ostream &OS, unsigned Top) const {
  printTotals(OS);
  for (auto [Title, Rows] : {std::pair("function", &Functions),
                             {"region", &Regions},
                             {"block", &Blocks}}) {
    OS << formatv("\n{0,15} {1,7} {2,6} {3,5}  {4}\n", "cycles", "share", "ipc",
                  "level", Title);
    for (const Row &R : ArrayRef(*Rows).take_front(Top))
      OS << formatv("{0,15:N} {1,7:P1} {2,6:F2} {3,5}  {4}{5}\n",
                    R.Total.Cycles, ratio(R.Total.Cycles, Total.Cycles),
                    ratio(R.Total.Instructions, R.Total.Cycles),
                    unsigned(Compiled.LevelOf(*R.In)), R.In->getName(),
                    R.Part.empty() ? "" : ":" + R.Part);
  }
  if (!Lines.empty())
    OS << formatv("\n{0,15} {1,7} {2,12}  source line\n", "cycles", "share",
                  "instructions");
  for (auto &[Place, Sum] : ArrayRef(Lines).take_front(Top))
    OS << formatv("{0,15:N} {1,7:P1} {2,12:N}  {3}\n", Sum.Cycles,
                  ratio(Sum.Cycles, Total.Cycles), Sum.Runs, Place);
  printLibrary(OS, Top);

  double Translating = Run.Counted.TranslationSeconds;
  OS << formatv(
      "\nhost CPU: {0:F2} s optimising, {1:F2} s scheduling, {2:F2} s "
      "translating, {3:F2} s running\n",
      Host.Optimising, Host.Scheduling, Translating,
      Host.Running - Translating);
}

/// A symbol may hold any bytes, but JSON only UTF-8.
static std::string asText(StringRef Name) {
  return json::isUTF8(Name) ? Name.str() : json::fixUTF8(Name);
}

static void writeCounts(json::OStream &J, const Counts &C,
                        const Description &MD) {
  J.attribute("cycles", C.Cycles);
  J.attribute("instructions", C.Instructions);
  J.attribute("ipc", ratio(C.Instructions, C.Cycles));
  J.attributeObject("stalls", [&] {
    for (auto [Name, Cycles] : zip_equal(StallNames, C.Stalls))
      J.attribute(Name, Cycles);
  });
  J.attributeObject("unit_use", [&] {
    for (auto [U, Busy] : zip_equal(MD.Units, C.UnitCycles))
      J.attribute(asText(U.Name), ratio(Busy, C.Cycles * U.Count));
  });
  auto Misses = [&](StringRef Name, Event Missed, uint64_t Of,
                    std::optional<Event> WriteBack = std::nullopt) {
    J.attributeObject(Name, [&] {
      J.attribute("lookups", Of);
      J.attribute("misses", C.Events[Missed]);
      J.attribute("miss_rate", ratio(C.Events[Missed], Of));
      if (WriteBack)
        J.attribute("write_backs", C.Events[*WriteBack]);
    });
  };
  Misses("predictor", Mispredict, C.Events[Prediction]);
  Misses("instruction_cache", InstructionMiss, C.Instructions);
  Misses("data_cache", DataMiss, C.Events[DataLookup], DataWriteBack);
  Misses("level2_cache", Level2Miss, C.Events[Level2Lookup], Level2WriteBack);
  J.attributeObject("prefetches", [&] {
    J.attribute("issued", C.Events[Prefetch]);
    J.attribute("useful", C.Events[UsefulPrefetch]);
  });
}

void Summary::printJSON(raw_ostream &OS, const Settings &Settings) const {
  json::OStream J(OS, /*IndentSize=*/1);
  auto WriteRows = [&](StringRef Key, ArrayRef<Row> Rows) {
    J.attributeArray(Key, [&] {
      for (const Row &R : Rows)
        J.object([&] {
          J.attribute("function", asText(R.In->getName()));
          if (!R.Part.empty())
            J.attribute("name", R.Part);
          J.attribute("level", unsigned(Compiled.LevelOf(*R.In)));
          writeCounts(J, R.Total, MD);
        });
    });
  };
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attribute("machine", asText(MD.Name));
    J.attribute("exit_status", Run.ExitStatus);
    writeCounts(J, Total, MD);
    J.attribute("library_share", libraryShare());
    J.attributeBegin("description");
    MD.writeJSON(J);
    J.attributeEnd();
    J.attributeObject("options", [&] {
      for (auto &[Name, Value] : Settings)
        J.attribute(Name, asText(Value));
    });
    J.attributeObject("host_seconds", [&] {
      J.attribute("optimising", Host.Optimising);
      J.attribute("scheduling", Host.Scheduling);
      J.attribute("translating", Run.Counted.TranslationSeconds);
      J.attribute("running", Host.Running - Run.Counted.TranslationSeconds);
    });
    J.attributeObject("library", [&] {
      for (auto &Entry : Run.Counted.Library)
        J.attributeObject(asText(Entry.first), [&] {
          J.attribute("calls", Entry.second.Calls);
          J.attribute("cycles", Entry.second.Cycles);
        });
    });
    WriteRows("functions", Functions);
    WriteRows("regions", Regions);
    J.attributeArray("lines", [&] {
      for (const SourceLine &Line : Lines)
        J.object([&] {
          J.attribute("line", asText(Line.Place));
          J.attribute("cycles", Line.Total.Cycles);
          J.attribute("instructions", Line.Total.Runs);
        });
    });
  });
  OS << '\n';
}
