// The results of several runs, a row each.

#ifndef RBC_TOOLS_RBC_SIM_RESULTTABLE_H
#define RBC_TOOLS_RBC_SIM_RESULTTABLE_H

#include "llvm/Support/JSON.h"
#include <map>
#include <set>

namespace rbc::machine {

/// A field or an option, and the values that a sweep gives it.
struct Axis {
  std::string Name;
  std::vector<std::string> Values;
};

class ResultTable {
public:
  struct Row {
    /// A value for each axis.
    std::vector<std::string> Point;
    /// By the path of its key in the JSON, as in `stalls.operand`.
    std::map<std::string, llvm::json::Value> Cells;

    std::optional<double> number(const std::string &Key) const;
  };

  explicit ResultTable(std::vector<Axis> Axes) : Axes(std::move(Axes)) {}
  void add(std::vector<std::string> Point, const llvm::json::Value &Result);

  /// The axes, and the main counts.
  void printText(llvm::raw_ostream &OS) const;
  void printCSV(llvm::raw_ostream &OS) const;

  std::vector<Axis> Axes;
  std::vector<Row> Rows;
};

} // namespace rbc::machine

#endif
