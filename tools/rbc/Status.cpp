#include "Status.h"
#include "Store.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/Notes.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using namespace rbc;

constexpr size_t MaxRuns = 10, MaxListed = 10;
constexpr double LeastShareNamed = 0.001, LeastShareAdvised = 0.01;

namespace rbc {

static json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static json::Value toJSON(const RunSummary::Function &F) {
  return json::Object{
      {"symbol", text(F.Symbol)}, {"file", text(F.Unit)}, {"share", F.Share}};
}

static bool fromJSON(const json::Value &V, RunSummary::Function &F,
                     json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("symbol", F.Symbol) && O.map("file", F.Unit) &&
         O.map("share", F.Share);
}

static json::Value toJSON(const RunSummary &R) {
  return json::Object{{"command", text(R.Command)},
                      {"weak", R.InstrumentedShare},
                      {"functions", R.Functions},
                      {"pending", json::Array(map_range(R.Pending, text))}};
}

static bool fromJSON(const json::Value &V, RunSummary &R, json::Path P) {
  json::ObjectMapper O(V, P);
  return O && O.map("command", R.Command) &&
         O.map("weak", R.InstrumentedShare) &&
         O.map("functions", R.Functions) && O.map("pending", R.Pending);
}

} // namespace rbc

/// The record only informs, so a damaged one is taken to be empty.
static std::vector<RunSummary> readRuns(const Folder &Store) {
  auto File =
      expectedToOptional(readFile(Store.runsFile(), /*MaxMebibytes=*/64));
  if (!File)
    return {};
  return expectedToOptional(
             json::parse<std::vector<RunSummary>>((*File)->getBuffer()))
      .value_or(std::vector<RunSummary>());
}

/// Whether a build has compiled what the run asked for, or at least the part
/// that it needed.
static bool wasActedOn(const Folder &Store, const RunSummary &Run) {
  auto IsPending = [&](StringRef Unit) {
    return sys::fs::exists(Store.pendingFile(Unit));
  };
  return !all_of(Run.Pending, IsPending) &&
         none_of(Run.Functions, [&](const RunSummary::Function &F) {
           return IsPending(F.Unit);
         });
}

std::vector<RunSummary> rbc::currentRuns(const Folder &Store) {
  std::vector<RunSummary> Runs = readRuns(Store);
  erase_if(Runs, [&](const RunSummary &R) { return wasActedOn(Store, R); });
  return Runs;
}

Error rbc::recordRuns(const Folder &Store, std::vector<RunSummary> Runs,
                      RunSummary Latest) {
  erase_if(Runs, [&](RunSummary &R) { return R.Command == Latest.Command; });
  Runs.push_back(std::move(Latest));
  return writeFile(Store.runsFile(), [&](raw_ostream &OS) {
    OS << json::Value(json::Array(ArrayRef(Runs).take_back(MaxRuns))) << '\n';
  });
}

static std::string files(size_t Count) {
  return formatv("{0} file{1}", Count, Count == 1 ? "" : "s");
}

void rbc::adviseRebuild(const RunSummary &Run) {
  if (Run.PromotedShare >= LeastShareAdvised)
    printNote(formatv("a rebuild would pay: about {0:P0} of this run was in "
                      "code that it will optimise fully ({1})",
                      Run.PromotedShare, files(Run.Pending.size())));
}

static void printFunctions(ArrayRef<RunSummary> Runs, raw_ostream &OS) {
  std::vector<RunSummary::Function> All;
  for (const RunSummary &Run : Runs)
    append_range(All, Run.Functions);
  stable_sort(All, [](auto &A, auto &B) { return A.Share > B.Share; });
  std::set<std::pair<StringRef, StringRef>> Named;
  for (const RunSummary::Function &F : All) {
    if (F.Share < LeastShareNamed || Named.size() == MaxListed)
      break;
    if (Named.empty())
      OS << "\nThe functions, by their largest share of a run:\n";
    if (Named.insert({F.Symbol, F.Unit}).second)
      OS << formatv("{0,8:P1}  {1}  ({2})\n", F.Share, demangle(F.Symbol),
                    F.Unit);
  }
}

static void printNextBuild(const Folder &Store, raw_ostream &OS) {
  std::vector<std::string> Units = pendingUnits(Store);
  if (Units.empty()) {
    OS << "\nThe next build has nothing new to apply.\n";
    return;
  }
  OS << "\nThe next build will compile " << files(Units.size())
     << " again, with what was learnt:\n";
  for (const std::string &Unit : ArrayRef(Units).take_front(MaxListed))
    OS << "  " << Unit << '\n';
  if (Units.size() > MaxListed)
    OS << "  and " << Units.size() - MaxListed << " more\n";
}

std::optional<double> rbc::printStatus(const Folder &Store, raw_ostream &OS) {
  std::vector<RunSummary> Runs = readRuns(Store);
  if (Runs.empty()) {
    OS << "No run is recorded here. Build with rbc, and then use "
          "'rbc run -- COMMAND'.\n";
    return std::nullopt;
  }
  OS << "The share of the last runs in code that was not fully optimised:\n";
  double Worst = 0;
  for (const RunSummary &Run : Runs) {
    bool IsOld = wasActedOn(Store, Run);
    OS << formatv("{0,8:P1}  {1}{2}\n", Run.InstrumentedShare, Run.Command,
                  IsOld ? "  (rebuilt since)" : "");
    Worst = std::max(Worst, IsOld ? 0 : Run.InstrumentedShare);
  }
  printFunctions(currentRuns(Store), OS);
  printNextBuild(Store, OS);
  return Worst;
}
