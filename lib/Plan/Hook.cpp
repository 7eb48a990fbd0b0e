#include "rbc/Plan/Hook.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace rbc;

/// In the order of Point.
static constexpr char PointNames[NumPoints][12] = {
    "start", "source-loop", "call", "region", "order",
    "pass",  "hoist",       "loop", "finish"};

StringRef rbc::pointName(Point At) { return PointNames[unsigned(At)]; }

Expected<Point> rbc::parsePoint(StringRef Name) {
  SmallVector<StringRef, NumPoints> Names(std::begin(PointNames),
                                          std::end(PointNames));
  if (auto *Found = find(Names, Name); Found != Names.end())
    return Point(Found - Names.begin());
  return createStringError("unknown point '" + Name + "'; there are " +
                           join(Names, ", "));
}

std::optional<ChoiceValue> rbc::choiceValueFromJSON(const json::Value &V) {
  if (std::optional<bool> Flag = V.getAsBoolean())
    return *Flag;
  if (std::optional<int64_t> Number = V.getAsInteger())
    return *Number;
  if (std::optional<StringRef> Text = V.getAsString())
    return Text->str();
  return std::nullopt;
}

Error Choice::set(ChoiceValue Wanted) {
  static constexpr char Kinds[][16] = {"true or false", "a whole number",
                                       "a string"};
  if (Wanted.index() != Proposed.index())
    return createStringError(Twine("expected ") + Kinds[Proposed.index()]);
  if (Wanted != Proposed && WhyNot)
    if (std::string Why = WhyNot(Wanted); !Why.empty())
      return createStringError(Why);
  Value = std::move(Wanted);
  return Error::success();
}

AnalysisKey HookAnalysis::Key;

Hook *Hook::of(Function &F, FunctionAnalysisManager &FAM) {
  const HookAnalysis::Result *Found =
      FAM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<HookAnalysis>(*F.getParent());
  return Found ? Found->Current : nullptr;
}

SmallVector<Loop *> rbc::loopsInOrder(const Function &F, const LoopInfo &LI) {
  SmallVector<Loop *> Loops;
  for (const BasicBlock &BB : F)
    if (LI.isLoopHeader(&BB))
      Loops.push_back(LI.getLoopFor(&BB));
  return Loops;
}

std::string rbc::loopName(size_t Index) { return "loop" + utostr(Index + 1); }

std::string rbc::loopName(const Loop &L, const LoopInfo &LI) {
  SmallVector<Loop *> Loops = loopsInOrder(*L.getHeader()->getParent(), LI);
  return loopName(find(Loops, &L) - Loops.begin());
}
