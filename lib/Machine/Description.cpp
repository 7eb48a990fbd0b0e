// Reads machine descriptions. Each layer is read over the one before it:
// the defaults, the files that the description extends, itself, the overrides.

#include "rbc/Machine/Description.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using namespace rbc::machine;

namespace {

struct ShippedMachine {
  StringLiteral Name, Text;
};
constexpr ShippedMachine Shipped[] = {
#include "ShippedMachines.inc"
};
constexpr StringLiteral Defaults = "impact-1";
constexpr unsigned FormatVersion = 1, MaxExtendsDepth = 16, MaxCycles = 255;
constexpr uint64_t MaxFileBytes = 1 << 20;
constexpr unsigned MaxNesting = 32;

/// What the YAML traits below share while one layer is read.
struct Reading {
  Description &MD;
  /// Owns the text of the latest complaint about a value.
  std::string Complaint;
};

struct Number {
  unsigned &Value;
  unsigned Min, Max;
  bool PowerOfTwo = false;
};

/// One of several words.
struct Choice {
  ArrayRef<StringLiteral> Words;
  unsigned Index;
};

/// A mapping, whose keys \p Map reads.
struct Section {
  function_ref<void()> Map;
};

/// A cycle, counted from an instruction's issue.
struct Delay {
  unsigned Cycles = 0;
};

struct Alternative {
  Reservation Uses;
};

/// For the traits of types that are never written.
template <typename T> struct ReadOnlyScalar {
  static void output(const T &, void *, raw_ostream &) {}
  static yaml::QuotingType mustQuote(StringRef) {
    return yaml::QuotingType::None;
  }
};

} // namespace

static StringRef complain(void *Context, const Twine &Message) {
  return static_cast<Reading *>(Context)->Complaint = Message.str();
}

/// The keys of the current mapping, in an order that does not depend on hashes.
static std::vector<std::string> sortedKeys(yaml::IO &IO) {
  std::vector<StringRef> Keys = IO.keys();
  sort(Keys);
  return {Keys.begin(), Keys.end()};
}

LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(Delay)
LLVM_YAML_IS_SEQUENCE_VECTOR(Alternative)

namespace llvm::yaml {

template <> struct ScalarTraits<Number> : ReadOnlyScalar<Number> {
  static StringRef input(StringRef Text, void *Context, Number &N) {
    if (!Text.getAsInteger(10, N.Value) && N.Value >= N.Min &&
        N.Value <= N.Max && (!N.PowerOfTwo || popcount(N.Value) <= 1))
      return {};
    return complain(Context,
                    formatv("expected {0} from {1} to {2}, not '{3}'",
                            N.PowerOfTwo ? "a power of two" : "a whole number",
                            N.Min, N.Max, Text));
  }
};

template <> struct ScalarTraits<Delay> : ReadOnlyScalar<Delay> {
  static StringRef input(StringRef Text, void *Context, Delay &D) {
    Number N{D.Cycles, 0, MaxCycles};
    return ScalarTraits<Number>::input(Text, Context, N);
  }
};

template <> struct ScalarTraits<Choice> : ReadOnlyScalar<Choice> {
  static StringRef input(StringRef Text, void *Context, Choice &C) {
    const auto *Found = llvm::find(C.Words, Text);
    if (Found == C.Words.end())
      return complain(Context, "expected one of " + join(C.Words, ", ") +
                                   ", not '" + Text + "'");
    C.Index = Found - C.Words.begin();
    return {};
  }
};

template <> struct MappingTraits<Section> {
  static void mapping(IO &, Section &S) { S.Map(); }
};

template <> struct MappingTraits<Alternative> {
  static void mapping(IO &IO, Alternative &A) {
    ArrayRef<Unit> Units = static_cast<Reading *>(IO.getContext())->MD.Units;
    for (const std::string &Name : sortedKeys(IO)) {
      const Unit *Found =
          find_if(Units, [&](const Unit &U) { return U.Name == Name; });
      if (Found == Units.end())
        return IO.setError("'units' has no unit '" + Name + "'");
      std::vector<Delay> Cycles;
      IO.mapRequired(Name.c_str(), Cycles);
      std::array<bool, MaxCycles + 1> Seen = {};
      for (Delay D : Cycles) {
        if (std::exchange(Seen[D.Cycles], true))
          return IO.setError("unit '" + Name + "' has a cycle twice");
        A.Uses.push_back({unsigned(Found - Units.begin()), D.Cycles});
      }
    }
  }
};

} // namespace llvm::yaml

namespace {

/// Reads the fields that one layer has, and leaves the others.
class FieldReader {
public:
  FieldReader(yaml::IO &IO, Description &MD) : IO(IO), MD(MD) {}
  void readAll();

private:
  void number(const char *Key, Number N) { IO.mapOptional(Key, N); }
  void section(const char *Key, function_ref<void()> Map) {
    Section S{Map};
    IO.mapOptional(Key, S);
  }
  template <typename EnumT>
  void choice(const char *Key, EnumT &Value, ArrayRef<StringLiteral> Words) {
    Choice C{Words, unsigned(Value)};
    IO.mapOptional(Key, C);
    Value = EnumT(C.Index);
  }
  void readUnits();
  void readOperation(Operation &Op);
  void readCache(CacheShape &Cache);

  yaml::IO &IO;
  Description &MD;
};

} // namespace

void FieldReader::readUnits() {
  for (const std::string &Name : sortedKeys(IO)) {
    auto Found =
        find_if(MD.Units, [&](const Unit &U) { return U.Name == Name; });
    Unit &U =
        Found != MD.Units.end() ? *Found : MD.Units.emplace_back(Unit{Name, 0});
    number(Name.c_str(), {U.Count, 1, 64});
  }
}

void FieldReader::readOperation(Operation &Op) {
  number("latency", {Op.Latency, 1, MaxCycles});
  std::optional<std::vector<Delay>> Reads;
  IO.mapOptional("reads", Reads);
  if (Reads)
    Op.Reads = map_to_vector(*Reads, [](Delay D) { return D.Cycles; });

  std::optional<std::vector<Alternative>> Alternatives;
  IO.mapOptional("reserves", Alternatives);
  if (!Alternatives)
    return;
  if (Alternatives->empty())
    IO.setError("'reserves' needs at least one alternative");
  Op.Alternatives.clear();
  for (const Alternative &A : *Alternatives)
    Op.Alternatives.push_back(A.Uses);
}

void FieldReader::readCache(CacheShape &Cache) {
  number("size", {Cache.Size, 0, 1 << 28, /*PowerOfTwo=*/true});
  number("line", {Cache.Line, 8, 4096, /*PowerOfTwo=*/true});
  number("ways", {Cache.Ways, 1, 1024, /*PowerOfTwo=*/true});
  number("penalty", {Cache.Penalty, 0, 10000});
  if (Cache.Size && Cache.Size < Cache.Line * Cache.Ways)
    IO.setError(formatv("{0} bytes cannot hold {1} ways of {2}-byte lines",
                        Cache.Size, Cache.Ways, Cache.Line));
}

void FieldReader::readAll() {
  number("issue-width", {MD.IssueWidth, 1, 64});
  section("units", [&] { readUnits(); });
  section("operations", [&] {
    for (unsigned Class = 0; Class != NumOpClasses; ++Class)
      section(nameOf(OpClass(Class)).data(),
              [&] { readOperation(MD.Operations[Class]); });
  });
  section("registers", [&] {
    number("integer", {MD.IntegerRegisters, 16, MaxRegistersPerFile});
    number("float", {MD.FloatRegisters, 16, MaxRegistersPerFile});
  });
  section("addressing", [&] {
    IO.mapOptional("indexed", MD.Indexed);
    IO.mapOptional("scaled", MD.Scaled);
    IO.mapOptional("absolute", MD.Absolute);
  });
  section("immediate-bits", [&] {
    number("operand", {MD.OperandBits, 1, 64});
    number("offset", {MD.OffsetBits, 1, 64});
  });
  section("branches", [&] {
    number("slots", {MD.BranchSlots, 0, MaxCycles});
    choice("predictor", MD.Predicts, {"perfect", "static", "btb"});
    number("entries", {MD.PredictorEntries, 1, 1 << 20, /*PowerOfTwo=*/true});
    number("penalty", {MD.MispredictPenalty, 0, 10000});
  });
  section("caches", [&] {
    section("instruction", [&] { readCache(MD.InstructionCache); });
    section("data", [&] { readCache(MD.DataCache); });
  });
  choice("speculation", MD.Speculates,
         {"none", "restricted", "general", "sentinel"});
  choice("predication", MD.Predicates, {"none", "conditional-move", "full"});
  choice("pipelining", MD.Pipelines, {"none", "modulo", "always"});
  section("library", [&] {
    for (const std::string &Name : sortedKeys(IO))
      number(Name.c_str(), {MD.LibraryCycles[Name], 0, 1000000});
  });
}

static bool nestsDeeperThan(yaml::Node *Node, unsigned Depth) {
  if (!Depth)
    return true;
  if (auto *Sequence = dyn_cast_or_null<yaml::SequenceNode>(Node))
    for (yaml::Node &Element : *Sequence)
      if (nestsDeeperThan(&Element, Depth - 1))
        return true;
  if (auto *Mapping = dyn_cast_or_null<yaml::MappingNode>(Node))
    for (yaml::KeyValueNode &Entry : *Mapping)
      if (nestsDeeperThan(Entry.getKey(), Depth - 1) ||
          nestsDeeperThan(Entry.getValue(), Depth - 1))
        return true;
  return false;
}

/// yaml::Input recurses without a limit.
static bool nestsTooDeeply(MemoryBufferRef Text) {
  SourceMgr Quiet;
  Quiet.setDiagHandler([](const SMDiagnostic &, void *) {});
  for (yaml::Document &Document : yaml::Stream(Text, Quiet))
    if (nestsDeeperThan(Document.getRoot(), MaxNesting))
      return true;
  return false;
}

/// Calls \p Map on the one mapping in \p Text, and gives the first error.
static Error parse(MemoryBufferRef Text, bool IsFile, Description &MD,
                   function_ref<void(yaml::Input &)> Map) {
  if (nestsTooDeeply(Text))
    return createStringError(Text.getBufferIdentifier() +
                             ": nested more than " + Twine(MaxNesting) +
                             " deep");
  Reading Context{MD, {}};
  std::optional<SMDiagnostic> First;
  yaml::Input In(
      Text, &Context,
      [](const SMDiagnostic &D, void *Kept) {
        auto &First = *static_cast<std::optional<SMDiagnostic> *>(Kept);
        if (!First && D.getKind() == SourceMgr::DK_Error)
          First = D;
      },
      &First);
  auto MapTop = [&] { Map(In); };
  Section Top{MapTop};
  In >> Top;
  if (First)
    return createStringError(
        Text.getBufferIdentifier() +
        (IsFile ? ":" + std::to_string(First->getLineNo()) : "") + ": " +
        First->getMessage());
  if (In.error())
    return createStringError(Text.getBufferIdentifier() +
                             ": the description is empty");
  if (In.nextDocument())
    return createStringError(Text.getBufferIdentifier() +
                             ": a description is one YAML document");
  return Error::success();
}

/// A path is relative to \p Folder.
static Expected<std::unique_ptr<MemoryBuffer>> open(StringRef NameOrPath,
                                                    StringRef Folder) {
  for (const ShippedMachine &Machine : Shipped)
    if (Machine.Name == NameOrPath)
      return MemoryBuffer::getMemBuffer(Machine.Text, Machine.Name);
  SmallString<128> Path(sys::path::is_relative(NameOrPath) ? Folder : "");
  sys::path::append(Path, NameOrPath);
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(
        Path + ": " + File.getError().message() +
        "; the shipped machines are " +
        join(map_range(Shipped, [](auto &M) { return M.Name; }), ", "));
  if ((*File)->getBufferSize() > MaxFileBytes)
    return createStringError(Path + ": a description may have at most 1 MiB");
  return std::move(*File);
}

static Error read(MemoryBufferRef Text, Description &MD, unsigned Depth) {
  std::string Base;
  auto ReadHeader = [&](yaml::IO &IO) {
    unsigned Version = FormatVersion;
    Number AnyVersion{Version, 0, UINT_MAX};
    IO.mapRequired("version", AnyVersion);
    if (Version != FormatVersion)
      IO.setError(formatv("this is version {0}, but rbc reads version {1}",
                          Version, FormatVersion));
    IO.mapOptional("extends", Base);
  };
  if (Error E = parse(Text, /*IsFile=*/true, MD, [&](yaml::Input &In) {
        In.setAllowUnknownKeys(true);
        ReadHeader(In);
      }))
    return E;

  StringRef Name = Text.getBufferIdentifier();
  if (Depth == MaxExtendsDepth)
    return createStringError(Name + ": 'extends' runs in a circle, or over " +
                             Twine(MaxExtendsDepth) + " files");
  if (Name != Defaults) {
    auto BaseText = open(Base.empty() ? StringRef(Defaults) : StringRef(Base),
                         sys::path::parent_path(Name));
    if (!BaseText)
      return createStringError(Name + ": cannot extend " +
                               toString(BaseText.takeError()));
    if (Error E = read(**BaseText, MD, Depth + 1))
      return E;
  }
  return parse(Text, /*IsFile=*/true, MD, [&](yaml::Input &In) {
    ReadHeader(In);
    FieldReader(In, MD).readAll();
  });
}

/// Reads `a.b=V` as the YAML `{a: {b: V}}`.
static Error applyOverride(StringRef Override, Description &MD) {
  auto [Field, Value] = Override.split('=');
  std::string Name = ("override '" + Override + "'").str();
  if (Field.empty() || Value.empty())
    return createStringError(Name + ": expected FIELD=VALUE");
  std::string Text = Value.str();
  SmallVector<StringRef> Keys;
  Field.split(Keys, '.');
  for (StringRef Key : reverse(Keys))
    Text = "{\"" + yaml::escape(Key) + "\": " + Text + "}";
  return parse({Text, Name}, /*IsFile=*/false, MD,
               [&](yaml::Input &In) { FieldReader(In, MD).readAll(); });
}

Expected<Description> Description::load(StringRef NameOrPath,
                                        ArrayRef<std::string> Overrides) {
  auto Text = open(NameOrPath, "");
  if (!Text)
    return Text.takeError();
  Description MD;
  MD.Name = sys::path::stem(NameOrPath);
  if (Error E = read(**Text, MD, 0))
    return E;
  for (const std::string &Override : Overrides)
    if (Error E = applyOverride(Override, MD))
      return E;
  return MD;
}

unsigned Description::libraryCycles(StringRef Function) const {
  auto Found = LibraryCycles.find(Function);
  return Found != LibraryCycles.end() ? Found->second
                                      : LibraryCycles.lookup("default");
}

StringRef rbc::machine::nameOf(OpClass Class) {
  static constexpr StringLiteral Names[NumOpClasses] = {
      "alu",          "multiply", "divide", "float-add", "float-multiply",
      "float-divide", "load",     "store",  "branch",    "complex"};
  return Names[unsigned(Class)];
}
