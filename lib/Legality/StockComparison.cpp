#include "rbc/Legality/StockComparison.h"
#include "KnownSymbols.h"
#include "Reachability.h"
#include "Rules.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

namespace {

/// What runs while a function, or one that it has called or jumped to, still
/// has its frame. Inlining does not change that.
struct CalledOnFrame {
  explicit CalledOnFrame(Function &Root);

  /// Outside functions. The empty name stands for calls through pointers.
  StringSet<> Outside;
  SmallPtrSet<Function *, 8> Defined;
};

} // namespace

static bool isJump(const CallBase &Call) {
  return Call.isTailCall() && isInTailPosition(cast<CallInst>(Call));
}

CalledOnFrame::CalledOnFrame(Function &Root) {
  // With each function, whether a frame lies below it.
  SetVector<PointerIntPair<Function *, 1, bool>> Work;
  Work.insert({&Root, false});
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    auto [F, IsOnFrame] = Work[Next];
    if (IsOnFrame)
      Defined.insert(F);
    for (Instruction &I : instructions(*F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || !mayCallBack(*Call))
        continue;
      bool KeepsFrame = IsOnFrame || !isJump(*Call);
      Function *Callee = Call->getCalledFunction();
      if (Callee && !Callee->isDeclaration())
        Work.insert({Callee, KeepsFrame});
      else if (KeepsFrame)
        Outside.insert(Callee ? Callee->getName() : "");
    }
  }
}

static bool recursesOnFrame(Function &F) {
  return CalledOnFrame(F).Defined.contains(&F);
}

static bool mayRecurseOnFrame(Function &F) {
  return recursesOnFrame(F) || any_of(instructions(F), [](Instruction &I) {
           auto *Call = dyn_cast<CallBase>(&I);
           return Call && suggestsRecursion(*Call) && !isJump(*Call);
         });
}

/// Assembly may name a symbol too.
static StringSet<> assemblyIn(Module &M) {
  StringSet<> Texts;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        Texts.insert(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
  Texts.erase("");
  return Texts;
}

static bool isSubset(const StringSet<> &Part, const StringSet<> &Whole) {
  return all_of(Part.keys(), [&](StringRef S) { return Whole.contains(S); });
}

static SmallVector<GlobalValue *> findRuntimeSymbols(Module &M) {
  SmallVector<GlobalValue *> Symbols;
  for (GlobalObject &Symbol : M.global_objects())
    if (Symbol.isDeclaration() && !Symbol.hasZeroLiveUses() &&
        isInRuntimeLibrary(Symbol))
      Symbols.push_back(&Symbol);
  return Symbols;
}

bool rbc::mayNeedMoreThanStock(Module &Ours, bool TrustsProofs,
                               function_ref<bool(const GlobalValue &)> Exists) {
  if (any_of(Ours, mayRecurseOnFrame) || !assemblyIn(Ours).empty())
    return true;
  SmallVector<GlobalValue *> Symbols = findPossiblyUndefinedSymbols(Ours);
  erase_if(Symbols, [&](const GlobalValue *Symbol) { return Exists(*Symbol); });
  SmallVector<GlobalValue *> Runtime = findRuntimeSymbols(Ours);
  Survivors Proved = findSurvivors(
      Ours, to_vector(concat<GlobalValue *>(Symbols, Runtime)), {});
  if (Proved.UsesLibm && all_of(Ours, isHosted))
    eraseLibm(Symbols, Ours);
  auto IsProven = [&](const GlobalValue *Symbol) {
    return TrustsProofs && Proved.ProvenUsed.contains(Symbol);
  };
  // One symbol shows that the whole of a run-time library is there.
  return !all_of(Symbols, IsProven) ||
         (!Runtime.empty() && none_of(Runtime, IsProven));
}

static bool needsMoreStack(Function &Ours, Function &Stock) {
  CalledOnFrame ByUs(Ours), ByStock(Stock);
  auto Recurses = [](const CalledOnFrame &Called) {
    return any_of(make_pointee_range(Called.Defined), recursesOnFrame);
  };
  return !isSubset(ByUs.Outside, ByStock.Outside) ||
         (Recurses(ByUs) && !Recurses(ByStock));
}

bool rbc::needsMoreThanStock(Module &Ours, Module &Stock) {
  return !isSubset(assemblyIn(Ours), assemblyIn(Stock)) ||
         (findRuntimeSymbols(Stock).empty() &&
          !findRuntimeSymbols(Ours).empty()) ||
         any_of(findPossiblyUndefinedSymbols(Ours),
                [&](const GlobalValue *Symbol) {
                  GlobalValue *Same = Stock.getNamedValue(Symbol->getName());
                  return !Same || Same->hasZeroLiveUses();
                }) ||
         any_of(Ours, [&](Function &F) {
           Function *Same = Stock.getFunction(F.getName());
           return Same && !Same->isDeclaration() && needsMoreStack(F, *Same);
         });
}
