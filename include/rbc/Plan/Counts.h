// A module's part of a profile as plain data, so that a plan can stand in for
// the profile on a machine that lacks it.

#ifndef RBC_PLAN_COUNTS_H
#define RBC_PLAN_COUNTS_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rbc {

enum class CountKind {
  FrontEnd, ///< Clang's, for its unoptimised IR.
  Exact,    ///< rbc's own, for the same IR.
  IR,       ///< -fprofile-use's, for the IR that the host's early passes leave.
};

using CountRows = std::vector<std::vector<uint64_t>>;

struct FunctionCounts {
  std::string Name;
  /// A hash of the control flow. The counts outlive edits that leave it alone.
  std::string Shape;
  uint64_t Calls = 0;
  /// A row for each branch and select, in order. An empty row has no counts.
  CountRows Weights;

  // The rest is what else LLVM does as it reads an IR profile.

  /// For each indirect call: its runs, then each target's hash and runs.
  CountRows Targets;
  /// The edges of branches that got a block, numbered through the function.
  std::vector<unsigned> SplitEdges;
  bool IsHinted = false, IsCold = false;
};

/// LLVM's ProfileSummary, which describes the whole program.
struct CountSummary {
  uint64_t Total = 0, Max = 0, MaxInternal = 0, MaxCalls = 0;
  uint64_t Counters = 0, Functions = 0;
  /// Rows of: millionths of the total, the least count among the counters that
  /// make them up, and how many those are.
  CountRows Cutoffs;

  /// Whether LLVM will find its thresholds for hot and cold code here.
  bool isUsable() const;
};

struct ModuleCounts {
  CountKind Kind = CountKind::FrontEnd;
  CountSummary Summary;
  std::vector<FunctionCounts> Functions;
  /// The functions of other files that the module uses and the profile knows.
  std::vector<std::string> Linked;
};

} // namespace rbc

#endif
