// json::OStream breaks either every line or none, and gives each number 17
// digits. People edit and compare plans, so this lays them out itself.

#include "Fields.h"
#include "rbc/Plan/PlanFile.h"
#include "llvm/Support/Format.h"
#include <charconv>
#include <cmath>

using namespace llvm;
using namespace rbc;

namespace {

class Writer {
public:
  Writer(Detail Wanted, raw_ostream &OS) : Wanted(Wanted), OS(OS) {}
  void write(const ProgramPlan &P);

private:
  /// A number that decides something, so it must read back the same.
  struct Exact {
    double Value;
  };

  void write(const ModulePlan &M);
  void write(const RecordedRegion &R);
  void write(const RecordedBlock &B);
  void write(const Decision &D);
  void write(const ModuleCounts &Counts);
  void write(const FunctionCounts &F);
  void write(const CountSummary &Summary) {
    writeFields(Summary, SummaryFields);
  }
  void write(const CodeSize &Size) { writeFields(Size, SizeFields); }
  void write(const Accounts &Time) { writeFields(Time, TimeFields); }
  void write(const MeasuredTimes &Times) { writeFields(Times, MeasuredFields); }
  void write(const RecordedFit &Fit) { writeFields(Fit, FitFields); }
  void write(const std::string &Text);
  void write(bool Flag) { OS << (Flag ? "true" : "false"); }
  void write(unsigned Number) { OS << Number; }
  void write(int64_t Number) { OS << Number; }
  void write(uint64_t Number) { OS << Number; }
  void write(Exact Number) { writeNumber(Number.Value); }
  void write(double Number) {
    writeNumber(Number, std::chars_format::general, 5);
  }
  void write(const std::array<double, NumLevels> &Row) { writeList(Row); }
  template <typename T> void write(const std::vector<T> &Items) {
    writeList(Items);
  }

  template <typename... Format> void writeNumber(double Number, Format... How) {
    char Digits[32];
    if (std::isfinite(Number))
      OS.write(Digits,
               std::to_chars(Digits, std::end(Digits), Number, How...).ptr -
                   Digits);
    else
      OS << "null";
  }

  /// \p Break comes before each item.
  template <typename Range>
  void writeList(const Range &Items, StringRef Break = "") {
    OS << '[';
    interleave(
        Items,
        [&](const auto &Item) {
          OS << Break;
          write(Item);
        },
        [&] { OS << (Break.empty() ? ", " : ","); });
    OS << Break.drop_back(Break.empty() ? 0 : 2) << ']';
  }

  void writeMap(const std::map<std::string, std::string> &Map,
                StringRef Break) {
    OS << '{';
    interleave(
        Map,
        [&](const auto &Entry) {
          OS << Break;
          write(Entry.first);
          OS << ": ";
          write(Entry.second);
        },
        [&] { OS << ','; });
    OS << (Map.empty() ? "" : Break.drop_back(2)) << '}';
  }

  template <typename T>
  void member(StringRef Before, StringRef Key, const T &Value) {
    OS << Before << '"' << Key << "\": ";
    write(Value);
  }

  template <typename Owner, typename Table>
  void writeFields(const Owner &Object, const Table &Fields) {
    StringRef Before = "{";
    for (auto [Key, Member] : Fields)
      member(std::exchange(Before, ", "), Key, Object.*Member);
    OS << '}';
  }

  Detail Wanted;
  raw_ostream &OS;
};

} // namespace

void Writer::write(const std::string &Text) {
  OS << '"';
  for (unsigned char C : Text)
    if (C == '"' || C == '\\')
      OS << '\\' << C;
    else if (C < ' ' || C == '<')
      OS << "\\u" << format_hex_no_prefix(C, 4);
    else
      OS << C;
  OS << '"';
}

void Writer::write(const RecordedBlock &B) {
  member("{", "size", B.Instructions);
  if (B.Line)
    member(", ", "line", B.Line);
  if (!B.Successors.empty())
    member(", ", "to", B.Successors);
  if (!B.Parts.empty())
    member(", ", "parts", B.Parts);
  OS << '}';
}

void Writer::write(const RecordedRegion &R) {
  member("{", "function", R.Function);
  member(", ", "part", R.Part);
  member(", ", "level", unsigned(R.At));
  member(", ", "reason", R.Reason);
  if (!R.Location.empty())
    member(", ", "location", R.Location);
  if (R.Reintegrated)
    member(", ", "reintegrated", true);
  member(", ", "weight", R.Weight);
  member(", ", "predicted", R.Predicted);
  member(", ", "spent", R.Spent);
  if (R.Generated.Seconds)
    member(", ", "back-end", R.Generated.Seconds);
  if (R.Generated.Price)
    member(", ", "selection", Exact{*R.Generated.Price});
  member(", ", "size", R.Size);
  if (R.Optimised.Instructions)
    member(", ", "optimised", R.Optimised);
  member(", ", "costs", R.Costs);
  member(", ", "run-times", R.RunTimes);
  if (Wanted == Detail::WithGraphs && !R.Blocks.empty())
    member(", ", "graph", R.Blocks);
  OS << '}';
}

void Writer::write(const Decision &D) {
  member("{", "point", pointName(D.At).str());
  if (!D.Function.empty())
    member(", ", "function", D.Function);
  member(", ", "subject", D.Subject);
  if (D.Occurrence)
    member(", ", "occurrence", D.Occurrence);
  member(", ", "choice", D.Name);
  std::visit([&](const auto &Value) { member(", ", "value", Value); }, D.Value);
  OS << '}';
}

void Writer::write(const FunctionCounts &F) {
  member("{", "function", F.Name);
  member(", ", "shape", F.Shape);
  member(", ", "calls", F.Calls);
  if (!F.Weights.empty())
    member(", ", "weights", F.Weights);
  if (!F.Targets.empty())
    member(", ", "targets", F.Targets);
  if (!F.SplitEdges.empty())
    member(", ", "split", F.SplitEdges);
  if (F.IsHinted)
    member(", ", "hinted", true);
  if (F.IsCold)
    member(", ", "cold", true);
  OS << '}';
}

void Writer::write(const ModuleCounts &Counts) {
  StringRef Next = ",\n        ";
  member("{\n        ", "kind", CountKindNames[unsigned(Counts.Kind)].str());
  member(Next, "summary", Counts.Summary);
  member(Next, "cutoffs", Counts.Summary.Cutoffs);
  if (!Counts.Linked.empty())
    member(Next, "linked", Counts.Linked);
  OS << Next << "\"counts\": ";
  writeList(Counts.Functions, "\n          ");
  OS << "\n      }";
}

void Writer::write(const ModulePlan &M) {
  StringRef Next = ",\n      ", Inner = "\n        ";
  member("{\n      ", "source", M.Source);
  if (M.Allotted) {
    member(Next, "budget", Exact{*M.Allotted});
  } else {
    member(Next, "host", M.UsesHost);
    OS << Next << "\"prices\": ";
    for (auto [Stage, Key] : enumerate(StageKeys))
      if (Stage != SelectionStage ||
          M.Prices[Stage] != M.Prices[SplittingStage])
        member(Stage ? ", " : "{", Key, Exact{M.Prices[Stage]});
    OS << '}';
    member(Next, "size", M.Size);
    if (M.Inlined.Functions)
      member(Next, "inlined", M.Inlined);
    member(Next, "cleaned", M.Cleaned);
    member(Next, "time", M.Time);
    if (M.Measured)
      member(Next, "measured", *M.Measured);
    if (M.Fit && Wanted == Detail::WithGraphs)
      member(Next, "fit", *M.Fit);
    OS << Next << "\"regions\": ";
    writeList(M.Regions, Inner);
    if (!M.Decisions.empty()) {
      OS << Next << "\"decisions\": ";
      writeList(M.Decisions, Inner);
    }
  }
  if (!M.Functions.empty()) {
    OS << Next << "\"functions\": ";
    writeMap(M.Functions, Inner);
  }
  if (M.Counts && Wanted == Detail::Plan)
    member(Next, "profile", *M.Counts);
  OS << "\n    }";
}

void Writer::write(const ProgramPlan &P) {
  member("{\n  ", "rbc-plan", PlanVersion);
  OS << ",\n  \"options\": ";
  writeMap(P.Settings, "\n    ");
  if (P.Price)
    member(",\n  ", "price", Exact{*P.Price});
  OS << ",\n  \"modules\": ";
  writeList(P.Modules, "\n    ");
  OS << "\n}\n";
}

void rbc::printPlan(const ProgramPlan &P, Detail Wanted, raw_ostream &OS) {
  Writer(Wanted, OS).write(P);
}
