// Reads and writes machine descriptions. Each layer is read over the one before
// it: the defaults, the files that the description extends, itself, the
// overrides.

#include "rbc/Machine/Description.h"
#include "rbc/Options/Files.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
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
constexpr unsigned FormatVersion = 2, MaxExtendsDepth = 16, MaxCycles = 255;
constexpr uint64_t MaxFileMebibytes = 1;
constexpr unsigned MaxPenalty = 10000;
constexpr unsigned MaxNesting = 32;

/// What the YAML traits below share while one layer is read.
struct Reading {
  Description &MD;
  /// Owns the text of the latest error about a value.
  std::string ErrorText;
};

struct Number {
  unsigned &Value;
  unsigned Min, Max;
  bool PowerOfTwo = false;
  /// Whether it may be written in KiB or MiB.
  bool IsBytes = false;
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
  return static_cast<Reading *>(Context)->ErrorText = Message.str();
}

/// In an order that does not depend on hashes.
static std::vector<std::string> sorted(std::vector<StringRef> Keys) {
  sort(Keys);
  return {Keys.begin(), Keys.end()};
}

LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(Delay)
LLVM_YAML_IS_SEQUENCE_VECTOR(Alternative)

namespace llvm::yaml {

template <> struct ScalarTraits<Number> : ReadOnlyScalar<Number> {
  static StringRef input(StringRef Text, void *Context, Number &N) {
    StringRef Digits = Text;
    unsigned Unit = !N.IsBytes                   ? 1
                    : Digits.consume_back("KiB") ? 1 << 10
                    : Digits.consume_back("MiB") ? 1 << 20
                                                 : 1;
    if (!Digits.rtrim().getAsInteger(10, N.Value) && N.Value <= N.Max / Unit &&
        (N.Value *= Unit) >= N.Min && (!N.PowerOfTwo || popcount(N.Value) <= 1))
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
    for (const std::string &Name : sorted(IO.keys())) {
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

/// Goes through the fields of a description, to read or to write them.
class FieldVisitor {
public:
  explicit FieldVisitor(Description &MD) : MD(MD) {}
  virtual ~FieldVisitor() = default;
  void visitAll();

protected:
  virtual void number(const char *Key, Number N) = 0;
  virtual void flag(const char *Key, bool &Value) = 0;
  virtual void word(const char *Key, Choice &C) = 0;
  virtual void section(const char *Key, function_ref<void()> Map) = 0;
  /// The keys of a section in which the user chooses them.
  virtual std::vector<std::string> keys(std::vector<StringRef> Known) = 0;
  virtual void readsAndReserves(Operation &Op) = 0;

  Description &MD;

private:
  template <typename EnumT>
  void choice(const char *Key, EnumT &Value, ArrayRef<StringLiteral> Words) {
    Choice C{Words, unsigned(Value)};
    word(Key, C);
    Value = EnumT(C.Index);
  }
  void visitUnits();
  void visitCache(CacheShape &Cache);
  void visitCaches();
};

/// Reads the fields that one layer has, and leaves the others.
class FieldReader final : public FieldVisitor {
public:
  FieldReader(yaml::IO &IO, Description &MD) : FieldVisitor(MD), IO(IO) {}

private:
  void number(const char *Key, Number N) override { IO.mapOptional(Key, N); }
  void flag(const char *Key, bool &Value) override {
    IO.mapOptional(Key, Value);
  }
  void word(const char *Key, Choice &C) override { IO.mapOptional(Key, C); }
  void section(const char *Key, function_ref<void()> Map) override {
    Section S{Map};
    IO.mapOptional(Key, S);
  }
  std::vector<std::string> keys(std::vector<StringRef>) override {
    return sorted(IO.keys());
  }
  void readsAndReserves(Operation &Op) override;

  yaml::IO &IO;
};

class FieldWriter final : public FieldVisitor {
public:
  FieldWriter(json::OStream &J, Description &MD) : FieldVisitor(MD), J(J) {}

private:
  void number(const char *Key, Number N) override {
    J.attribute(json::isUTF8(Key) ? Key : json::fixUTF8(Key), N.Value);
  }
  void flag(const char *Key, bool &Value) override { J.attribute(Key, Value); }
  void word(const char *Key, Choice &C) override {
    J.attribute(Key, C.Words[C.Index]);
  }
  void section(const char *Key, function_ref<void()> Map) override {
    J.attributeObject(Key, Map);
  }
  std::vector<std::string> keys(std::vector<StringRef> Known) override {
    return sorted(std::move(Known));
  }
  void readsAndReserves(Operation &Op) override;

  json::OStream &J;
};

} // namespace

void FieldVisitor::visitUnits() {
  std::vector<StringRef> Known;
  for (const Unit &U : MD.Units)
    Known.push_back(U.Name);
  for (const std::string &Name : keys(std::move(Known))) {
    auto Found =
        find_if(MD.Units, [&](const Unit &U) { return U.Name == Name; });
    Unit &U =
        Found != MD.Units.end() ? *Found : MD.Units.emplace_back(Unit{Name, 0});
    number(Name.c_str(), {U.Count, 1, 64});
  }
}

void FieldReader::readsAndReserves(Operation &Op) {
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

void FieldWriter::readsAndReserves(Operation &Op) {
  J.attribute("reads", json::Array(Op.Reads));
  J.attributeArray("reserves", [&] {
    for (const Reservation &Uses : Op.Alternatives) {
      json::Object Cycles;
      for (UnitUse Use : Uses)
        Cycles.try_emplace(MD.Units[Use.Unit].Name, json::Array())
            .first->second.getAsArray()
            ->push_back(Use.Cycle);
      J.value(std::move(Cycles));
    }
  });
}

void FieldVisitor::visitCache(CacheShape &Cache) {
  number("size",
         {Cache.Size, 0, 1 << 28, /*PowerOfTwo=*/false, /*IsBytes=*/true});
  number("line", {Cache.Line, 8, 4096, /*PowerOfTwo=*/true});
  number("ways", {Cache.Ways, 1, 1024});
  number("penalty", {Cache.Penalty, 0, MaxPenalty});
  if (&Cache != &MD.InstructionCache)
    number("write-back", {Cache.WriteBack, 0, MaxPenalty});
}

void FieldVisitor::visitCaches() {
  section("instruction", [&] { visitCache(MD.InstructionCache); });
  section("data", [&] {
    visitCache(MD.DataCache);
    number("outstanding-misses", {MD.OutstandingMisses, 0, 64});
    choice("prefetch", MD.Prefetches, {"none", "next-line", "stride"});
    number("prefetch-distance", {MD.PrefetchDistance, 1, 64});
  });
  section("level2", [&] { visitCache(MD.Level2Cache); });
}

void FieldVisitor::visitAll() {
  number("issue-width", {MD.IssueWidth, 1, 64});
  section("units", [&] { visitUnits(); });
  section("operations", [&] {
    for (unsigned Class = 0; Class != NumOpClasses; ++Class)
      section(nameOf(OpClass(Class)).data(), [&] {
        number("latency", {MD.Operations[Class].Latency, 1, MaxCycles});
        readsAndReserves(MD.Operations[Class]);
      });
  });
  section("registers", [&] {
    number("integer", {MD.IntegerRegisters, 16, MaxRegistersPerFile});
    number("float", {MD.FloatRegisters, 16, MaxRegistersPerFile});
  });
  section("addressing", [&] {
    flag("indexed", MD.Indexed);
    flag("scaled", MD.Scaled);
    flag("absolute", MD.Absolute);
  });
  section("immediate-bits", [&] {
    number("operand", {MD.OperandBits, 1, 64});
    number("offset", {MD.OffsetBits, 1, 64});
  });
  section("branches", [&] {
    number("slots", {MD.BranchSlots, 0, MaxCycles});
    choice("predictor", MD.Predicts,
           {"perfect", "static", "btb", "gshare", "tournament"});
    number("entries", {MD.PredictorEntries, 1, 1 << 20, /*PowerOfTwo=*/true});
    number("history", {MD.HistoryBits, 0, 20});
    number("return-stack", {MD.ReturnStackEntries, 0, 4096});
    number("penalty", {MD.MispredictPenalty, 0, MaxPenalty});
  });
  section("caches", [&] { visitCaches(); });
  choice("speculation", MD.Speculates,
         {"none", "restricted", "general", "sentinel"});
  choice("predication", MD.Predicates, {"none", "conditional-move", "full"});
  choice("pipelining", MD.Pipelines, {"none", "modulo", "always"});
  number("library-bytes-per-cycle", {MD.LibraryBytesPerCycle, 0, 4096});
  section("library", [&] {
    auto Known = MD.LibraryCycles.keys();
    for (const std::string &Name : keys({Known.begin(), Known.end()}))
      number(Name.c_str(), {MD.LibraryCycles[Name], 0, 1000000});
  });
}

/// Empty values by their places, each with its key.
using EmptyValues = DenseMap<const char *, std::pair<SMLoc, std::string>>;

/// Fails if \p Node nests more than \p Depth deep, since yaml::Input recurses
/// without a limit.
static bool findEmptyValues(yaml::Node *Node, unsigned Depth,
                            EmptyValues &Found) {
  if (!Depth)
    return false;
  if (auto *Sequence = dyn_cast_or_null<yaml::SequenceNode>(Node))
    for (yaml::Node &Element : *Sequence)
      if (!findEmptyValues(&Element, Depth - 1, Found))
        return false;
  if (auto *Mapping = dyn_cast_or_null<yaml::MappingNode>(Node))
    for (yaml::KeyValueNode &Entry : *Mapping) {
      if (!findEmptyValues(Entry.getKey(), Depth - 1, Found) ||
          !findEmptyValues(Entry.getValue(), Depth - 1, Found))
        return false;
      auto *Key = dyn_cast_or_null<yaml::ScalarNode>(Entry.getKey());
      if (Key && isa_and_nonnull<yaml::NullNode>(Entry.getValue()))
        Found[Entry.getValue()->getSourceRange().Start.getPointer()] = {
            Key->getSourceRange().Start, Key->getRawValue().str()};
    }
  return true;
}

/// The number of the first line that has \p Blank outside a comment and a
/// file's name; 0 if none has.
static unsigned firstLineWith(StringRef Blank, StringRef Text) {
  unsigned Number = 1;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.split('#').first;
    if (size_t Key = Line.find("extends"); Key != StringRef::npos)
      Line = Line.take_front(Line.find(' ', Key));
    if (Line.contains(Blank))
      return Number;
    ++Number;
  }
  return 0;
}

/// Calls \p Map on the one mapping in \p Text, and returns the first error.
static Error parse(MemoryBufferRef Text, bool IsFile, Description &MD,
                   function_ref<void(yaml::Input &)> Map) {
  auto Fail = [&](unsigned Line, const Twine &Why) {
    return createStringError(Text.getBufferIdentifier() +
                             (IsFile && Line ? ":" + utostr(Line) : "") + ": " +
                             Why);
  };
  // YAML would take it for a letter of a name.
  if (unsigned Line = firstLineWith("\xC2\xA0", Text.getBuffer()))
    return Fail(Line, "replace the no-break space (U+00A0) with a plain space");
  SourceMgr Quiet;
  Quiet.setDiagHandler([](const SMDiagnostic &, void *) {});
  EmptyValues Empty;
  for (yaml::Document &Document : yaml::Stream(Text, Quiet))
    if (!findEmptyValues(Document.getRoot(), MaxNesting, Empty))
      return Fail(0, "nested more than " + Twine(MaxNesting) + " deep");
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
  if (First) {
    if (auto Key = Empty.find(First->getLoc().getPointer()); Key != Empty.end())
      return Fail(Quiet.FindLineNumber(Key->second.first),
                  "'" + Key->second.second + "' has no value");
    if (First->getLineContents().take_while(isSpace).contains('\t'))
      return Fail(First->getLineNo(), "indent with spaces, not with a tab");
    return Fail(First->getLineNo(), First->getMessage());
  }
  if (In.error())
    return Fail(0, "the description is empty");
  if (In.nextDocument())
    return Fail(0, "a description is one YAML document");
  return Error::success();
}

static const ShippedMachine *findShipped(StringRef Name) {
  const ShippedMachine *Found =
      find_if(Shipped, [&](const ShippedMachine &M) { return M.Name == Name; });
  return Found != std::end(Shipped) ? Found : nullptr;
}

/// A path is relative to \p Folder.
static Expected<std::unique_ptr<MemoryBuffer>> open(StringRef NameOrPath,
                                                    StringRef Folder) {
  if (const ShippedMachine *Machine = findShipped(NameOrPath))
    return MemoryBuffer::getMemBuffer(Machine->Text, Machine->Name);
  SmallString<128> Path(sys::path::is_relative(NameOrPath) ? Folder : "");
  sys::path::append(Path, NameOrPath);
  auto File = rbc::readFile(Path, MaxFileMebibytes);
  if (File)
    return File;
  std::string Why = toString(File.takeError());
  if (!sys::fs::exists(Path))
    Why += "; the shipped machines are " +
           join(map_range(Shipped, [](auto &M) { return M.Name; }), ", ");
  return createStringError(Path + ": " + Why);
}

static Error read(MemoryBufferRef Text, Description &MD, unsigned Depth) {
  std::string Base;
  unsigned Version = FormatVersion;
  auto ReadHeader = [&](yaml::IO &IO) {
    Number AnyVersion{Version, 0, UINT_MAX};
    IO.mapRequired("version", AnyVersion);
    if (Version < 1 || Version > FormatVersion)
      IO.setError(formatv("this is version {0}, but rbc reads 1 to {1}",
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
    if (Base.empty())
      Base = Defaults;
    auto BaseText = open(Base, sys::path::parent_path(Name));
    if (!BaseText)
      return createStringError(Name + ": cannot extend " +
                               toString(BaseText.takeError()));
    if (Error E = read(**BaseText, MD, Depth + 1))
      return E;
    // For version 1, the shipped machines have one cost for all library calls.
    if (Version == 1 && findShipped(Base)) {
      MD.LibraryCycles = {{"default", MD.LibraryCycles.lookup("default")}};
      MD.LibraryBytesPerCycle = 0;
      MD.Version = 1;
    }
  }
  return parse(Text, /*IsFile=*/true, MD, [&](yaml::Input &In) {
    ReadHeader(In);
    FieldReader(In, MD).visitAll();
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
               [&](yaml::Input &In) { FieldReader(In, MD).visitAll(); });
}

/// This comes last, since several overrides may together make a valid shape.
static Error checkCaches(const Description &MD, StringRef Source) {
  for (auto [Name, Cache] : {std::pair("instruction", MD.InstructionCache),
                             {"data", MD.DataCache},
                             {"level2", MD.Level2Cache}})
    if (unsigned Set = Cache.Line * Cache.Ways; Cache.Size % Set)
      return createStringError(formatv(
          "{0}: caches.{1}: {2} bytes cannot hold {3} ways of {4}-byte lines; "
          "the size must be a multiple of {5}",
          Source, Name, Cache.Size, Cache.Ways, Cache.Line, Set));
  return Error::success();
}

Expected<Description> Description::load(StringRef NameOrPath,
                                        ArrayRef<std::string> Overrides) {
  auto Text = open(NameOrPath, "");
  if (!Text)
    return Text.takeError();
  Description MD;
  MD.Name = sys::path::stem(NameOrPath);
  MD.Version = FormatVersion;
  if (Error E = read(**Text, MD, 0))
    return E;
  for (const std::string &Override : Overrides)
    if (Error E = applyOverride(Override, MD))
      return E;
  if (Error E = checkCaches(MD, NameOrPath))
    return E;
  return MD;
}

void Description::writeJSON(json::OStream &J) const {
  Description Copy = *this;
  J.object([&] {
    J.attribute("version", Version);
    FieldWriter(J, Copy).visitAll();
  });
}

unsigned Description::unitLimit() const {
  std::vector<unsigned> Usable(Units.size());
  for (const Operation &Op : Operations)
    for (const Reservation &Uses : Op.Alternatives) {
      if (Uses.empty())
        return IssueWidth;
      for (UnitUse Use : Uses)
        Usable[Use.Unit] = Units[Use.Unit].Count;
    }
  return sum_of(Usable);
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
