#include "ResultTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc::machine;

static constexpr StringLiteral MainKeys[] = {"cycles", "instructions", "ipc",
                                             "exit_status"};

std::optional<double> ResultTable::Row::number(const std::string &Key) const {
  auto Found = Cells.find(Key);
  return Found != Cells.end() ? Found->second.getAsNumber() : std::nullopt;
}

static void flatten(const json::Value &V, const std::string &Path,
                    ResultTable::Row &Into) {
  if (const json::Object *Members = V.getAsObject())
    for (const auto &[Key, Member] : *Members)
      flatten(Member, Path + (Path.empty() ? "" : ".") + Key.str(), Into);
  // The tables of functions, regions and lines do not fit a row.
  else if (!V.getAsArray() || StringRef(Path).contains('.'))
    Into.Cells.try_emplace(Path, V);
}

void ResultTable::add(std::vector<std::string> Point,
                      const json::Value &Result) {
  flatten(Result, "", Rows.emplace_back(Row{std::move(Point), {}}));
}

static std::string textOf(const json::Value &V) {
  if (std::optional<StringRef> Text = V.getAsString())
    return Text->str();
  return V.getAsNull() ? "" : formatv("{0}", V).str();
}

void ResultTable::printText(raw_ostream &OS) const {
  std::vector<std::vector<std::string>> Lines(1);
  for (const Axis &A : Axes)
    Lines[0].push_back(A.Name);
  for (StringRef Key : MainKeys)
    Lines[0].emplace_back(Key);
  for (const Row &R : Rows) {
    std::vector<std::string> &Line = Lines.emplace_back(R.Point);
    for (StringRef Key : MainKeys) {
      const json::Value &V = R.Cells.at(Key.str());
      Line.push_back(Key == "ipc" ? formatv("{0:F3}", *V.getAsNumber()).str()
                                  : textOf(V));
    }
  }
  std::vector<size_t> Widths(Lines[0].size());
  for (const auto &Line : Lines)
    for (auto [Width, Cell] : zip_equal(Widths, Line))
      Width = std::max(Width, Cell.size());
  for (const auto &Line : Lines) {
    ListSeparator Gap("  ");
    for (auto [Width, Cell] : zip_equal(Widths, Line))
      OS << Gap << right_justify(Cell, Width);
    OS << '\n';
  }
}

static std::string csvField(StringRef Text) {
  // A spreadsheet would take such text for a formula.
  double Number;
  bool IsFormula = !Text.empty() && StringRef("=+-@\t\r").contains(Text[0]) &&
                   !to_float(Text, Number);
  std::string Field = (IsFormula ? "'" : "") + Text.str();
  if (Text.find_first_of(",\"\r\n") == StringRef::npos)
    return Field;
  return '"' + join(split(Field, '"'), "\"\"") + '"';
}

void ResultTable::printCSV(raw_ostream &OS) const {
  // The counts come before the many columns that say what was run.
  auto RankOf = [](StringRef Key) -> size_t {
    if (Key.starts_with("options.") || Key.starts_with("description."))
      return std::size(MainKeys) + 1 + Key.starts_with("description.");
    return find(MainKeys, Key) - MainKeys;
  };
  std::set<std::pair<size_t, std::string>> Columns;
  for (const Row &R : Rows)
    for (const std::string &Key : make_first_range(R.Cells))
      Columns.emplace(RankOf(Key), Key);

  auto PrintLine = [&](ArrayRef<std::string> Fields) {
    OS << join(map_range(Fields, csvField), ",") << '\n';
  };
  std::vector<std::string> Header;
  for (const Axis &A : Axes)
    Header.push_back(A.Name);
  append_range(Header, make_second_range(Columns));
  PrintLine(Header);
  for (const Row &R : Rows) {
    std::vector<std::string> Fields = R.Point;
    for (const std::string &Key : make_second_range(Columns))
      Fields.push_back(R.Cells.count(Key) ? textOf(R.Cells.at(Key)) : "");
    PrintLine(Fields);
  }
}
