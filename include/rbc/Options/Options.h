// rbc's options. One table serves `-rbc-NAME=V` and `rbc<NAME=V;NAME=V>`.

#ifndef RBC_OPTIONS_OPTIONS_H
#define RBC_OPTIONS_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>

namespace llvm::cl {
class OptionCategory;
} // namespace llvm::cl

namespace rbc {

/// How much optimisation a region gets. Levels.cpp has the passes.
enum Level : unsigned {
  NoOpt,
  LocalOpt,
  GlobalOpt,
  JumpOpt,
  LoopOpt,
  TailDupOpt,
  SuperblockOpt,
};
constexpr Level HighestLevel = SuperblockOpt;
constexpr unsigned NumLevels = HighestLevel + 1;

struct Budget {
  enum Unit {
    Auto,    ///< Stop where more time buys no speed.
    Share,   ///< Amount is a fraction of the host's optimiser time.
    Seconds, ///< Amount is CPU time for the whole compile.
  };
  Unit In = Auto;
  double Amount = 0;

  bool isFullShare() const { return In == Share && Amount >= 1; }
};

/// The aim to compile the fraction Code of a program in the fraction Time of
/// the budget.
struct PivotPoint {
  double Code = 0.2;
  double Time = 0.9;
};

enum class Policy { Predictive, Pivot };
enum class Scope { Global, Function };
enum class Counting { None, Blocks, Edges };
enum class BackEnd { Tiered, Host };

struct Options {
  Budget TimeBudget;
  Policy LevelPolicy = Policy::Predictive;
  PivotPoint Pivot;
  std::optional<Level> UniformLevel;
  /// Whether a high level or a full budget runs the host's pipeline instead of
  /// rbc's. Not a user's option: rbc-sim clears it.
  bool PrefersHostPipeline = true;
  std::optional<Level> UntrainedLevel;
  BackEnd CodeGenerator = BackEnd::Tiered;

  Scope SeedScope = Scope::Global;
  double EdgeThreshold = 0.1;
  double SeedThreshold = 0.01;
  unsigned MaxRegionSize = 20000;
  unsigned MinRegionSize = 25;
  bool ExcludeHazards = false;

  /// If not empty, the one transform to add to a stock build.
  std::string Only;
  double LikelyProbability = 0.8;

  Counting Instrument = Counting::None;
  bool AtomicCounters = false;
  std::string ProfileUse;
  /// From the launcher: see Learning/Request.h.
  std::string Learn;

  /// Files, or folders with a file for each source.
  std::string FollowPlan, WritePlan, Report;

  /// A shell command, and the seconds for which it may keep the compiler
  /// waiting.
  std::string Driver;
  double DriverTimeout = 30;

  /// The options that were given and that a plan records, by name.
  using Settings = std::map<std::string, std::string>;
  Settings Given;

  /// The defaults, changed by the `-rbc-` flags of this process.
  static const Options &fromFlags();
  /// Applies `NAME=V;NAME=V`.
  llvm::Error parse(llvm::StringRef Parameters);
  /// Applies the options that a plan recorded.
  llvm::Error restore(const Settings &Recorded);
};

llvm::cl::OptionCategory &optionCategory();

} // namespace rbc

#endif
