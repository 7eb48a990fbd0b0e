#include "HostWork.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

/// Deeper calls are counted as calls.
static constexpr unsigned MaxInlineDepth = 32;
/// The host's inlining thresholds, in instructions of the callee.
static constexpr unsigned ColdLimit = 12, PlainLimit = 50, HintLimit = 70,
                          HotLimit = 600, OnlyCallLimit = 3000;
/// Nothing is inlined into a function past this size, so that no sum overflows.
static constexpr unsigned MaxExpandedSize = 1 << 22;

namespace {

/// A function's own size, and its calls of functions that have a body.
struct Summary {
  CodeSize Size;
  SmallVector<const CallBase *, 4> Calls;
};
using Summaries = DenseMap<const Function *, Summary>;

/// Adds up a module as if the calls that a rule accepts were inlined.
class Expansion {
public:
  using Rule = function_ref<bool(const CallBase &, const CodeSize &Callee)>;
  Expansion(const Summaries &Code, Rule Inlines)
      : Code(Code), Inlines(Inlines) {}

  CodeSize of(const Module &M);

private:
  CodeSize of(const Function &F, unsigned Depth);

  const Summaries &Code;
  Rule Inlines;
  /// Has no value while the function is being expanded.
  DenseMap<const Function *, std::optional<CodeSize>> Known;
  DenseSet<const Function *> StillCalled;
};

} // namespace

CodeSize Expansion::of(const Function &F, unsigned Depth) {
  if (auto [It, IsNew] = Known.try_emplace(&F); !IsNew)
    return *It->second;
  CodeSize Size = Code.at(&F).Size;
  for (const CallBase *Call : Code.at(&F).Calls) {
    const Function *Callee = Call->getCalledFunction();
    auto Earlier = Known.find(Callee);
    if (Earlier == Known.end() ? Depth < MaxInlineDepth
                               : Earlier->second.has_value())
      if (CodeSize Body = of(*Callee, Depth + 1);
          Inlines(*Call, Body) && Size.Instructions < MaxExpandedSize) {
        Size += Body;
        // The call and the return go, and the blocks around them merge.
        Size.Instructions -= 2;
        --Size.Calls;
        --Size.Blocks;
        continue;
      }
    StillCalled.insert(Callee);
  }
  Size.Functions = 1;
  Known[&F] = Size;
  return Size;
}

CodeSize Expansion::of(const Module &M) {
  auto Emitted = make_filter_range(
      M, [](const Function &F) { return !F.isDeclarationForLinker(); });
  for (const Function &F : Emitted)
    of(F, 0);
  CodeSize Size;
  for (const Function &F : Emitted)
    if (!F.isDiscardableIfUnused() || StillCalled.contains(&F) ||
        F.hasAddressTaken())
      Size += of(F, 0);
  return Size;
}

static bool mustInline(const CallBase &Call) {
  return Call.hasFnAttr(Attribute::AlwaysInline);
}

static CodeSize sizeAtO0(const Module &M, const Summaries &Code) {
  return Expansion(Code, [](const CallBase &Call,
                            const CodeSize &) { return mustInline(Call); })
      .of(M);
}

static CodeSize sizeAtO2(const Module &M, const Summaries &Code) {
  ProfileSummaryInfo Profile(M);
  auto Limit = [&](const Function &Caller, const Function &Callee) {
    if (Callee.hasLocalLinkage() && Callee.hasOneUse())
      return OnlyCallLimit;
    if (Profile.isFunctionEntryHot(&Callee))
      return HotLimit;
    if (Profile.isFunctionEntryCold(&Caller) ||
        Profile.isFunctionEntryCold(&Callee))
      return ColdLimit;
    return Callee.hasFnAttribute(Attribute::InlineHint) ? HintLimit
                                                        : PlainLimit;
  };
  return Expansion(Code,
                   [&](const CallBase &Call, const CodeSize &Body) {
                     const Function &Callee = *Call.getCalledFunction();
                     return mustInline(Call) ||
                            (!Call.isNoInline() && !Callee.isInterposable() &&
                             Body.Instructions <=
                                 Limit(*Call.getCaller(), Callee));
                   })
      .of(M);
}

std::pair<CodeSize, CodeSize> rbc::sizesAtO0AndO2(const Module &M) {
  Summaries Code;
  for (const Function &F : M) {
    Summary &Own = Code[&F];
    Own.Size = CodeSize::of(F);
    for (const Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration())
          Own.Calls.push_back(Call);
  }
  return {sizeAtO0(M, Code), sizeAtO2(M, Code)};
}
