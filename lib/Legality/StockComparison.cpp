#include "rbc/Legality/StockComparison.h"
#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Legality/Witnesses.h"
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
  /// The outside functions that it gets to by jumps alone.
  StringSet<> JumpedTo;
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
      else
        (KeepsFrame ? Outside : JumpedTo)
            .insert(Callee ? Callee->getName() : "");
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

/// Assembly may name a symbol too, and the back end makes calls of some
/// operations. This has the text of the former, and the names of the latter.
static StringSet<> findImplicitReferences(Module &M) {
  StringSet<> Names;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (Call && Call->isInlineAsm())
        Names.insert(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
      else if (mayLowerToLibm(I) || mayLowerToSupportCall(I) ||
               (mayLowerToLibc(I) && !isHosted(F)))
        Names.insert(Call ? Intrinsic::getBaseName(Call->getIntrinsicID())
                          : I.getOpcodeName());
    }
  Names.erase("");
  return Names;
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

/// One symbol that survives shows that the whole of the library is there.
static bool mayLackRuntimeLibrary(Module &M) {
  return !findRuntimeSymbols(M).empty() && none_of(M, [](Function &F) {
    return !F.isDeclaration() && !F.isDiscardableIfUnused() &&
           any_of(make_pointee_range(findOpaqueCallees(F)), isInRuntimeLibrary);
  });
}

// That a reference survives in Ours is not enough. Where the source leaves
// behaviour undefined, our passes may have chosen another outcome than stock's.
bool rbc::mayNeedMoreThanStock(Module &Ours) {
  return !findPossiblyUndefinedSymbols(Ours).empty() ||
         any_of(Ours, mayRecurseOnFrame) || !findConstructors(Ours).empty() ||
         !findImplicitReferences(Ours).empty() || mayLackRuntimeLibrary(Ours);
}

static bool needsMoreStack(Function &Ours, Function &Stock) {
  CalledOnFrame ByUs(Ours), ByStock(Stock);
  auto Recurses = [](const CalledOnFrame &Called) {
    return any_of(make_pointee_range(Called.Defined), recursesOnFrame);
  };
  return !isSubset(ByUs.Outside, ByStock.Outside) ||
         !isSubset(ByStock.JumpedTo, ByUs.JumpedTo) ||
         (Recurses(ByUs) && !Recurses(ByStock));
}

static bool needsMoreSymbols(Module &Ours, Module &Stock) {
  return !isSubset(findImplicitReferences(Ours),
                   findImplicitReferences(Stock)) ||
         (findRuntimeSymbols(Stock).empty() &&
          !findRuntimeSymbols(Ours).empty()) ||
         any_of(findPossiblyUndefinedSymbols(Ours),
                [&](GlobalValue *Symbol) { return !isUsedIn(Stock, *Symbol); });
}

static bool losesFortifiedCall(Module &Ours, Module &Stock) {
  return any_of(Stock, [&](const Function &F) {
    return isFortified(F.getName()) && !F.use_empty() && !isUsedIn(Ours, F);
  });
}

bool rbc::needsMoreThanStock(Module &Ours, Module &Stock) {
  return needsMoreSymbols(Ours, Stock) || losesFortifiedCall(Ours, Stock) ||
         findConstructors(Ours).size() > findConstructors(Stock).size() ||
         any_of(Ours, [&](Function &F) {
           Function *Same = Stock.getFunction(F.getName());
           return Same && !Same->isDeclaration() && needsMoreStack(F, *Same);
         });
}
