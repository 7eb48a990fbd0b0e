#include "rbc/Simulator/Summary.h"
#include "rbc/Machine/Listing.h"
#include "rbc/RegionSelect/Regions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::machine;

static constexpr StringLiteral StallNames[NumStalls] = {
    "operand",           "unit",       "branch_slot", "mispredict",
    "instruction_cache", "data_cache", "library"};

static double ratio(uint64_t Part, uint64_t Whole) {
  return Whole ? double(Part) / Whole : 0;
}

Summary::Summary(const RunResult &Run, const Description &MD,
                 const Options &Opts, const CompileOptions &Compiled,
                 HostSeconds Host)
    : Run(Run), MD(MD), Compiled(Compiled), Host(Host) {
  Total.UnitCycles.resize(MD.Units.size());
  DenseMap<const BasicBlock *, size_t> RegionOf;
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
  }
  erase_if(Regions, [](const Row &R) { return !R.Total.Instructions; });
  for (std::vector<Row> *Rows : {&Functions, &Regions, &Blocks})
    stable_sort(*Rows, [](const Row &A, const Row &B) {
      return A.Total.Cycles > B.Total.Cycles;
    });
}

void Summary::printText(raw_ostream &OS, unsigned Top) const {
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
  Line("mispredictions", Total.Mispredicts, Total.Branches, "of branches");
  Line("instruction cache misses", Total.InstructionMisses, Total.Instructions,
       "of instructions");
  Line("data cache misses", Total.DataMisses, Total.Accesses, "of accesses");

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

  std::vector<std::pair<std::string, LibraryUse>> Library;
  append_range(Library, Run.Counted.Library);
  stable_sort(Library, [](auto &A, auto &B) {
    return A.second.Cycles > B.second.Cycles;
  });
  OS << formatv("\n{0,15} {1,20}  library function\n", "cycles", "calls");
  for (auto &[Name, Use] : ArrayRef(Library).take_front(Top))
    OS << formatv("{0,15:N} {1,20:N}  {2}\n", Use.Cycles, Use.Calls, Name);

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
  auto Misses = [&](StringRef Name, uint64_t Missed, uint64_t Of) {
    J.attributeObject(Name, [&] {
      J.attribute("lookups", Of);
      J.attribute("misses", Missed);
      J.attribute("miss_rate", ratio(Missed, Of));
    });
  };
  Misses("predictor", C.Mispredicts, C.Branches);
  Misses("instruction_cache", C.InstructionMisses, C.Instructions);
  Misses("data_cache", C.DataMisses, C.Accesses);
}

void Summary::printJSON(raw_ostream &OS) const {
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
    J.attribute("machine", asText(MD.Name));
    J.attribute("exit_status", Run.ExitStatus);
    writeCounts(J, Total, MD);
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
  });
  OS << '\n';
}

void machine::printTimeline(raw_ostream &OS, const BlockStatistics &B,
                            const Description &MD) {
  OS << formatv("{0}:b{1} ran {2:N} times, {3:N} of them as follows, "
                "apart from misses and mispredictions\n",
                B.In->Source->getName(), B.Number, B.Runs, B.UsualRuns);
  OS << formatv("{0,5}  {1,-10} instruction\n", "cycle", "units");
  Pipeline Machine = *B.UsualState;
  std::optional<int> Shown;
  for (const Instr &I :
       ArrayRef(B.In->Blocks[B.Number].Code).take_front(B.UsualLength)) {
    Pipeline::Issue At = Machine.issue(I);
    int Empty = At.Cycle - At.OperandStalls - At.UnitStalls;
    for (; Empty != At.Cycle; ++Empty)
      OS << formatv("{0,5}  {1,-10} (waits for {2})\n", Empty, "",
                    At.Cycle - Empty > int(At.UnitStalls) ? "an operand"
                                                          : "a unit");
    SmallSetVector<StringRef, 2> Units;
    for (UnitUse Use : *At.Units)
      Units.insert(MD.Units[Use.Unit].Name);
    OS << formatv("{0,5}  {1,-10} {2}\n",
                  Shown == At.Cycle ? "" : itostr(At.Cycle), join(Units, "+"),
                  toString(I, *B.In));
    Shown = At.Cycle;
  }
}
