#include "Fields.h"
#include "rbc/Plan/PlanFile.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace rbc;
using json::Path;

static bool expect(bool Holds, Path Where, StringLiteral Message) {
  if (!Holds)
    Where.report(Message);
  return Holds;
}

// Each of these reports what is wrong, and where, before it returns false.

static bool read(const json::Value &, std::optional<MeasuredTimes> &, Path);
static bool read(const json::Value &, std::optional<RecordedFit> &, Path);
static bool read(const json::Value &V, RecordedBlock &B, Path Where);
static bool read(const json::Value &V, RecordedRegion &R, Path Where);
static bool read(const json::Value &V, Decision &D, Path Where);
static bool read(const json::Value &V, FunctionCounts &F, Path Where);
static bool read(const json::Value &V, CountSummary &Summary, Path Where);
static bool read(const json::Value &V, std::optional<ModuleCounts> &Counts,
                 Path Where);
static bool read(const json::Value &V, ModulePlan &M, Path Where);
static bool read(const json::Value &V, CodeSize &Size, Path Where);
static bool read(const json::Value &V, Accounts &Time, Path Where);
static bool read(const json::Value &V,
                 std::array<double, NumPricedStages> &Prices, Path Where);

static bool read(const json::Value &V, std::string &Text, Path Where) {
  return fromJSON(V, Text, Where);
}

static bool read(const json::Value &V, bool &Flag, Path Where) {
  return fromJSON(V, Flag, Where);
}

static bool read(const json::Value &V, double &Number, Path Where) {
  return fromJSON(V, Number, Where) &&
         expect(std::isfinite(Number), Where, "expected a finite number");
}

static bool readAmount(const json::Value &V, double &Amount, Path Where) {
  return read(V, Amount, Where) &&
         expect(Amount >= 0, Where, "expected a number from 0");
}

static bool read(const json::Value &V, std::optional<double> &Amount,
                 Path Where) {
  return readAmount(V, Amount.emplace(), Where);
}

static bool read(const json::Value &V, unsigned &Number, Path Where) {
  int64_t Wide = V.getAsInteger().value_or(-1);
  Number = Wide;
  return expect(Number == Wide, Where, "expected a whole number from 0");
}

static bool read(const json::Value &V, uint64_t &Count, Path Where) {
  // Only the signed kind may be spelt 1.0.
  int64_t Signed = V.getAsInteger().value_or(-1);
  Count = V.getAsUINT64().value_or(Signed);
  return expect(V.getAsUINT64() || Signed >= 0, Where,
                "expected a whole number from 0");
}

static bool read(const json::Value &V, CountKind &Kind, Path Where) {
  const auto *Name = find(CountKindNames, V.getAsString().value_or(""));
  if (!expect(Name != std::end(CountKindNames), Where,
              "expected front-end, rbc or ir"))
    return false;
  Kind = CountKind(Name - CountKindNames);
  return true;
}

static bool read(const json::Value &V, Level &L, Path Where) {
  int64_t Number = V.getAsInteger().value_or(-1);
  if (!expect(Number >= 0 && Number < NumLevels, Where,
              "expected a level from 0 to 6"))
    return false;
  L = Level(Number);
  return true;
}

static bool read(const json::Value &V, Point &At, Path Where) {
  return expect(
      !errorToBool(parsePoint(V.getAsString().value_or("")).moveInto(At)),
      Where, "expected the name of a point");
}

static bool read(const json::Value &V, ChoiceValue &Result, Path Where) {
  std::optional<ChoiceValue> Read = choiceValueFromJSON(V);
  Result = Read.value_or(false);
  return expect(Read.has_value(), Where,
                "expected true, false, a whole number or a string");
}

static bool read(const json::Value &V, std::array<double, NumLevels> &Row,
                 Path Where) {
  const json::Array *Items = V.getAsArray();
  if (!expect(Items && Items->size() == NumLevels, Where,
              "expected a number or null for each level"))
    return false;
  Row.fill(HUGE_VAL);
  for (auto [L, Item] : enumerate(*Items))
    if (!Item.getAsNull() && !readAmount(Item, Row[L], Where.index(L)))
      return false;
  return true;
}

template <typename T>
static bool read(const json::Value &V, std::vector<T> &Result, Path Where) {
  const json::Array *Items = V.getAsArray();
  if (!expect(Items, Where, "expected array"))
    return false;
  for (auto [Index, Item] : enumerate(*Items))
    if (!read(Item, Result.emplace_back(), Where.index(Index)))
      return false;
  return true;
}

/// Takes `"level": 2` for `"level": "2"`.
static bool read(const json::Value &V, std::map<std::string, std::string> &Map,
                 Path Where) {
  const json::Object *Members = V.getAsObject();
  if (!expect(Members, Where, "expected object"))
    return false;
  for (const auto &[Key, Item] : *Members)
    Map[Key.str()] = Item.getAsString() ? Item.getAsString()->str()
                                        : formatv("{0}", Item).str();
  return true;
}

namespace {

/// Unlike json::ObjectMapper, refuses a key that nobody asked for: a misspelt
/// key must be reported.
class Members {
public:
  Members(const json::Value &V, Path Where)
      : Object(V.getAsObject()), Where(Where),
        IsValid(expect(Object, Where, "expected object")) {}

  template <typename T> Members &optional(StringLiteral Key, T &Result) {
    if (const json::Value *Item = IsValid ? Object->get(Key) : nullptr) {
      Known.push_back(Key);
      IsValid = read(*Item, Result, Where.field(Key));
    }
    return *this;
  }

  template <typename T> Members &required(StringLiteral Key, T &Result) {
    IsValid =
        IsValid && expect(Object->get(Key), Where.field(Key), "missing value");
    return optional(Key, Result);
  }

  bool close() {
    if (!IsValid || Known.size() == Object->size())
      return IsValid;
    SmallVector<StringRef> Unknown;
    for (const auto &Member : *Object)
      if (!is_contained(Known, StringRef(Member.first)))
        Unknown.push_back(Member.first);
    return expect(false, Where.field(*min_element(Unknown)), "unknown key");
  }

private:
  const json::Object *Object;
  Path Where;
  bool IsValid;
  SmallVector<StringRef, 16> Known;
};

} // namespace

template <typename Owner, typename Table>
static bool readFields(const json::Value &V, Owner &Result, const Table &Fields,
                       Path Where) {
  Members Object(V, Where);
  for (auto [Key, Member] : Fields)
    Object.optional(Key, Result.*Member);
  return Object.close();
}

static bool read(const json::Value &V, CodeSize &Size, Path Where) {
  return readFields(V, Size, SizeFields, Where);
}

static bool read(const json::Value &V, std::optional<MeasuredTimes> &Times,
                 Path Where) {
  return readFields(V, Times.emplace(), MeasuredFields, Where);
}

static bool read(const json::Value &V, std::optional<RecordedFit> &Fit,
                 Path Where) {
  return readFields(V, Fit.emplace(), FitFields, Where);
}

static bool read(const json::Value &V, Accounts &Time, Path Where) {
  return readFields(V, Time, TimeFields, Where);
}

static bool read(const json::Value &V,
                 std::array<double, NumPricedStages> &Prices, Path Where) {
  Members Object(V, Where);
  for (PricedStage Stage : {InliningStage, SplittingStage})
    Object.required(StageKeys[Stage], Prices[Stage]);
  Object.optional(StageKeys[SelectionStage],
                  Prices[SelectionStage] = Prices[SplittingStage]);
  return Object.close() &&
         expect(*min_element(Prices) >= 0, Where, "expected numbers from 0");
}

static bool read(const json::Value &V, RecordedBlock &B, Path Where) {
  return Members(V, Where)
      .optional("size", B.Instructions)
      .optional("line", B.Line)
      .optional("to", B.Successors)
      .optional("parts", B.Parts)
      .close();
}

static bool read(const json::Value &V, RecordedRegion &R, Path Where) {
  auto StaysInside = [&](const RecordedBlock &B) {
    return all_of(B.Successors,
                  [&](unsigned To) { return To < R.Blocks.size(); });
  };
  return Members(V, Where)
             .required("function", R.Function)
             .optional("part", R.Part)
             .required("level", R.At)
             .optional("reason", R.Reason)
             .optional("location", R.Location)
             .optional("reintegrated", R.Reintegrated)
             .optional("weight", R.Weight)
             .optional("predicted", R.Predicted)
             .optional("spent", R.Spent)
             .optional("back-end", R.Generated.Seconds)
             .optional("selection", R.Generated.Price)
             .optional("size", R.Size)
             .optional("optimised", R.Optimised)
             .optional("costs", R.Costs)
             .optional("run-times", R.RunTimes)
             .optional("graph", R.Blocks)
             .close() &&
         expect(all_of(R.Blocks, StaysInside), Where.field("graph"),
                "an edge leads to no block");
}

static bool read(const json::Value &V, Decision &D, Path Where) {
  return Members(V, Where)
      .required("point", D.At)
      .optional("function", D.Function)
      .required("subject", D.Subject)
      .optional("occurrence", D.Occurrence)
      .required("choice", D.Name)
      .required("value", D.Value)
      .close();
}

static bool read(const json::Value &V, FunctionCounts &F, Path Where) {
  return Members(V, Where)
      .required("function", F.Name)
      .required("shape", F.Shape)
      .optional("calls", F.Calls)
      .optional("weights", F.Weights)
      .optional("targets", F.Targets)
      .optional("split", F.SplitEdges)
      .optional("hinted", F.IsHinted)
      .optional("cold", F.IsCold)
      .close();
}

static bool read(const json::Value &V, CountSummary &Summary, Path Where) {
  return readFields(V, Summary, SummaryFields, Where);
}

static bool read(const json::Value &V, std::optional<ModuleCounts> &Counts,
                 Path Where) {
  Counts.emplace();
  return Members(V, Where)
             .required("kind", Counts->Kind)
             .required("summary", Counts->Summary)
             .required("cutoffs", Counts->Summary.Cutoffs)
             .optional("linked", Counts->Linked)
             .required("counts", Counts->Functions)
             .close() &&
         expect(Counts->Summary.isUsable(), Where.field("cutoffs"),
                "expected rows of three numbers, in order up to 999999");
}

static bool read(const json::Value &V, ModulePlan &M, Path Where) {
  Members Object(V, Where);
  Object.required("source", M.Source)
      .optional("functions", M.Functions)
      .optional("profile", M.Counts)
      .optional("budget", M.Allotted);
  if (!M.Allotted)
    Object.optional("host", M.UsesHost)
        .required("prices", M.Prices)
        .optional("size", M.Size)
        .optional("inlined", M.Inlined)
        .optional("cleaned", M.Cleaned)
        .optional("time", M.Time)
        .optional("measured", M.Measured)
        .optional("fit", M.Fit)
        .optional("regions", M.Regions)
        .optional("decisions", M.Decisions);
  return Object.close();
}

Expected<ProgramPlan> rbc::toPlan(Expected<json::Value> Document) {
  if (!Document)
    return Document.takeError();
  const json::Object *Top = Document->getAsObject();
  std::optional<int64_t> Version =
      Top ? Top->getInteger("rbc-plan") : std::nullopt;
  if (!Version && Top && Top->get("rbc-plan"))
    return createStringError(
        "the \"rbc-plan\" version must be a whole number, without quotes");
  if (!Version)
    return createStringError("not a plan: it has no \"rbc-plan\" version");
  if (*Version != PlanVersion)
    return createStringError("the plan has version " + Twine(*Version) +
                             ", and this rbc reads " + Twine(PlanVersion));

  ProgramPlan P;
  Path::Root Root("plan");
  unsigned Checked;
  if (!Members(*Document, Root)
           .required("rbc-plan", Checked)
           .optional("options", P.Settings)
           .optional("price", P.Price)
           .required("modules", P.Modules)
           .close())
    return Root.getError();
  if (Error E = Options().restore(P.Settings))
    return E;
  return P;
}
