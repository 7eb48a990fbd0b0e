#include "rbc/Options/Options.h"
#include "rbc/Options/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include <cmath>
#include <deque>

using namespace llvm;
using namespace rbc;

// Each parser returns false for a value that it does not accept.

static bool parseNumber(StringRef Text, double &Number) {
  return to_float(Text, Number) && std::isfinite(Number) && Number >= 0;
}

static bool parseFraction(StringRef Text, double &Fraction) {
  return parseNumber(Text, Fraction) && Fraction <= 1;
}

static bool parseSize(StringRef Text, unsigned &Size) {
  return to_integer(Text, Size, 10) && Size > 0;
}

static bool parsePath(StringRef Text, std::string &Path) {
  Path = Text;
  return !Text.empty();
}

static bool parseSwitch(StringRef Text, bool &On) {
  On = is_contained({"", "true", "1"}, Text);
  return On || is_contained({"false", "0"}, Text);
}

static bool parseLevel(StringRef Text, std::optional<Level> &Result) {
  unsigned Number;
  if (!to_integer(Text, Number, 10) || Number >= NumLevels)
    return false;
  Result = Level(Number);
  return true;
}

static bool parseBudget(StringRef Text, Budget &Result) {
  if (Text == "auto") {
    Result = {};
    return true;
  }
  static constexpr std::tuple<StringLiteral, Budget::Unit, double> Units[] = {
      {"%", Budget::Share, 100},
      {"ms", Budget::Seconds, 1000},
      {"s", Budget::Seconds, 1}};
  for (auto [Suffix, Unit, Divisor] : Units)
    if (double Amount; Text.consume_back(Suffix)) {
      if (!parseNumber(Text, Amount))
        return false;
      Result = {Unit, Amount / Divisor};
      return true;
    }
  return false;
}

static bool parsePivot(StringRef Text, PivotPoint &Result) {
  auto ParsePercent = [](StringRef Part, double &Fraction) {
    if (!parseNumber(Part, Fraction))
      return false;
    Fraction /= 100;
    return Fraction > 0 && Fraction < 1;
  };
  auto [Code, Time] = Text.split('/');
  return ParsePercent(Code, Result.Code) && ParsePercent(Time, Result.Time);
}

template <typename T>
static bool parseChoice(StringRef Text, T &Result,
                        std::initializer_list<std::pair<StringRef, T>> Names) {
  for (auto [Name, Value] : Names)
    if (Text == Name) {
      Result = Value;
      return true;
    }
  return false;
}

namespace {

struct OptionInfo {
  StringLiteral Name;
  /// What the option accepts, for help and errors. Empty for a switch.
  StringLiteral Values;
  StringLiteral Help;
  bool (*Parse)(StringRef, Options &);
  /// Whether it steers the manager, so that a plan must record it.
  enum { InPlan, NotInPlan } Recording = InPlan;

  StringRef accepted() const { return Values.empty() ? "true|false" : Values; }

  Error apply(StringRef Text, Options &Result) const {
    if (Recording == InPlan)
      Result.Given[Name.str()] = Text;
    if (Parse(Text, Result))
      return Error::success();
    return createStringError("invalid " + Name + " '" + Text + "': expected " +
                             accepted());
  }
};

} // namespace

static constexpr StringLiteral Transforms =
    "fplicm|scev-lite-exit-values|scev-lite-fold|scev-lite-interchange|"
    "scev-lite-parallel";

static constexpr OptionInfo Table[] = {
    {"budget", "auto|N%|Ns|Nms",
     "Optimiser time as a share of the host's, or CPU time for the compile",
     [](StringRef V, Options &O) { return parseBudget(V, O.TimeBudget); }},
    {"policy", "predictive|pivot", "How a budget is shared among regions",
     [](StringRef V, Options &O) {
       return parseChoice(
           V, O.LevelPolicy,
           {{"predictive", Policy::Predictive}, {"pivot", Policy::Pivot}});
     }},
    {"pivot", "1..99/1..99",
     "For policy=pivot: this percentage of the code in that of the time",
     [](StringRef V, Options &O) { return parsePivot(V, O.Pivot); }},
    {"level", "0..6", "Compile every region at this level",
     [](StringRef V, Options &O) { return parseLevel(V, O.UniformLevel); }},
    {"untrained", "auto|0..6",
     "The lowest level for code that the profile never saw run",
     [](StringRef V, Options &O) {
       O.UntrainedLevel.reset();
       return V == "auto" || parseLevel(V, O.UntrainedLevel);
     }},
    {"back-end", "tiered|host", "Which code generator runs",
     [](StringRef V, Options &O) {
       return parseChoice(
           V, O.CodeGenerator,
           {{"tiered", BackEnd::Tiered}, {"host", BackEnd::Host}});
     },
     OptionInfo::NotInPlan},
    {"scope", "global|function", "Where the next region's seed may come from",
     [](StringRef V, Options &O) {
       return parseChoice(
           V, O.SeedScope,
           {{"global", Scope::Global}, {"function", Scope::Function}});
     }},
    {"edge-threshold", "0..1",
     "The least probability of an edge that a region grows along",
     [](StringRef V, Options &O) { return parseFraction(V, O.EdgeThreshold); }},
    {"seed-threshold", "0..1",
     "The least weight of a region's block, as a fraction of its seed's",
     [](StringRef V, Options &O) { return parseFraction(V, O.SeedThreshold); }},
    {"max-region-size", "instructions", "The size at which a region stops",
     [](StringRef V, Options &O) { return parseSize(V, O.MaxRegionSize); }},
    {"min-region-size", "instructions",
     "The least size of code that is outlined",
     [](StringRef V, Options &O) { return parseSize(V, O.MinRegionSize); }},
    {"exclude-hazards", "",
     "Keep blocks with opaque calls out of regions that have none",
     [](StringRef V, Options &O) { return parseSwitch(V, O.ExcludeHazards); }},
    {"only", Transforms, "Add just this transform to a stock build",
     [](StringRef V, Options &O) {
       O.Only = V;
       return is_contained(split(Transforms, '|'), V);
     },
     OptionInfo::NotInPlan},
    {"likely", "0..1", "The probability from which fplicm calls an edge likely",
     [](StringRef V, Options &O) {
       return parseFraction(V, O.LikelyProbability);
     },
     OptionInfo::NotInPlan},
    {"instrument", "edges|blocks", "Count how often the program's parts run",
     [](StringRef V, Options &O) {
       return parseChoice(
           V, O.Instrument,
           {{"edges", Counting::Edges}, {"blocks", Counting::Blocks}});
     },
     OptionInfo::NotInPlan},
    {"atomic-counters", "", "Keep counts exact in a program with threads",
     [](StringRef V, Options &O) { return parseSwitch(V, O.AtomicCounters); },
     OptionInfo::NotInPlan},
    {"profile-use", "file", "Read the counts of an instrumented program",
     [](StringRef V, Options &O) { return parsePath(V, O.ProfileUse); },
     OptionInfo::NotInPlan},
    {"learn", "text", "For the launcher: what was learnt; repeats are joined",
     [](StringRef V, Options &O) {
       O.Learn += V;
       return true;
     },
     OptionInfo::NotInPlan},
    {"cache-key", "text", "Has no effect but on the key of a compiler cache",
     [](StringRef, Options &) { return true; }, OptionInfo::NotInPlan},
    {"plan", "file|folder", "Follow a plan",
     [](StringRef V, Options &O) { return parsePath(V, O.FollowPlan); },
     OptionInfo::NotInPlan},
    {"write-plan", "file|folder/", "Write the plan, or one for each source",
     [](StringRef V, Options &O) { return parsePath(V, O.WritePlan); },
     OptionInfo::NotInPlan},
    {"report", "file.json|file.html|file.dot|folder/",
     "Write a report, or JSON for each source",
     [](StringRef V, Options &O) {
       return parsePath(V, O.Report) &&
              (namesFolder(V) || is_contained({".json", ".html", ".dot"},
                                              sys::path::extension(V)));
     },
     OptionInfo::NotInPlan},
    {"driver", "command", "Let an outside program steer the compile",
     [](StringRef V, Options &O) { return parsePath(V, O.Driver); },
     OptionInfo::NotInPlan},
    {"driver-timeout", "seconds", "How long to wait for the driver each time",
     [](StringRef V, Options &O) {
       V.consume_back("s");
       return parseNumber(V, O.DriverTimeout) && O.DriverTimeout > 0;
     },
     OptionInfo::NotInPlan},
};

static Expected<const OptionInfo &> findOption(StringRef Name) {
  for (const OptionInfo &Info : Table)
    if (Info.Name == Name)
      return Info;
  return createStringError("unknown option '" + Name + "'");
}

Error Options::parse(StringRef Parameters) {
  for (StringRef Parameter : split(Parameters, ';')) {
    if (Parameter.empty())
      continue;
    auto [Name, Text] = Parameter.split('=');
    Expected<const OptionInfo &> Info = findOption(Name);
    if (!Info)
      return Info.takeError();
    if (Error E = Info->apply(Text, *this))
      return E;
  }
  return Error::success();
}

Error Options::restore(const Settings &Recorded) {
  for (const auto &[Name, Text] : Recorded) {
    Expected<const OptionInfo &> Info = findOption(Name);
    if (!Info)
      return Info.takeError();
    if (Info->Recording != OptionInfo::InPlan)
      return createStringError("a plan cannot set the option '" + Name + "'");
    if (Error E = Info->apply(Text, *this))
      return E;
  }
  return Error::success();
}

cl::OptionCategory &rbc::optionCategory() {
  static cl::OptionCategory Category("rbc options");
  return Category;
}

namespace {

/// One row of the table as a command-line flag.
class Flag : public cl::opt<std::string> {
public:
  Flag(const OptionInfo &Info, Options &Values)
      : opt(cl::desc(Info.Help), cl::value_desc(Info.accepted()),
            cl::cat(optionCategory()),
            Info.Values.empty() ? cl::ValueOptional : cl::ValueRequired),
        Name(("rbc-" + Info.Name).str()), Info(Info), Values(Values) {
    setArgStr(Name);
    // The widest flag sets the margin for all of --help.
    if (constexpr size_t Widest = 20; Info.Values.size() > Widest) {
      LongHelp = (Info.Help + ":\n" + Info.Values).str();
      setDescription(LongHelp);
      setValueStr("value");
    }
  }

private:
  bool handleOccurrence(unsigned, StringRef, StringRef Text) override {
    if (Error E = Info.apply(Text, Values))
      return error(toString(std::move(E)));
    return false;
  }

  std::string Name, LongHelp;
  const OptionInfo &Info;
  Options &Values;
};

struct CommandLine {
  CommandLine() {
    for (const OptionInfo &Info : Table)
      Flags.emplace_back(Info, Values);
  }
  Options Values;
  std::deque<Flag> Flags;
};

} // namespace

static CommandLine Process;

const Options &Options::fromFlags() { return Process.Values; }
