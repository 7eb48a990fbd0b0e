// Finds the code that is right only after folding:
//
//   - calls that the back end rejects or warns of (attribute error, warning),
//     and inline assembly whose immediate operand is not yet a constant;
//   - __builtin_constant_p and __builtin_object_size, which hardening rests on;
//   - uses of an outside symbol that folding might remove altogether, since the
//     symbol may not exist;
//   - inline bodies that may have no definition to call.
//
// The function that holds such code is folded, and the functions that the
// constants pass through on their way to it are inlined.

#include "Foldability.h"
#include "rbc/Legality/Needs.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;
using namespace rbc;

/// The fast register allocator can run out on assembly that takes this many.
static constexpr unsigned ManyAsmRegisters = 6;

bool rbc::isLibrarySymbol(const GlobalValue &Symbol,
                          const TargetLibraryInfo &Library) {
  static constexpr StringLiteral Prefixes[] = {
      "llvm.",    "_ZSt",         "_ZNS",     "_ZNKS",    "_ZTVS",
      "_ZTIS",    "_ZTTS",        "_ZTVNS",   "_ZTTNS",   "_ZTVN10__cxxabiv1",
      "_ZdlPv",   "__cxa_",       "__gxx_",   "__ctype_", "__assert_",
      "__errno_", "__dso_handle", "__ubsan_", "__isoc"};
  StringRef Name = Symbol.getName();
  LibFunc Ignored;
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); }) ||
         is_contained({"stdin", "stdout", "stderr"}, Name) ||
         Library.getLibFunc(Name, Ignored);
}

static bool isDiagnosed(const Function &Callee) {
  return Callee.hasFnAttribute("dontcall-error") ||
         Callee.hasFnAttribute("dontcall-warn");
}

/// The operands of inline assembly that must be, but are not yet, constants.
static SmallVector<Value *> unfoldedImmediates(const CallBase &Call) {
  // These letters mean a register or memory on every target that has them.
  auto TakesAnyValue = [](StringRef Code) {
    return Code.find_first_of("{0123456789abcdfgkmopqrtuvwxyADQRVX<>") == 0;
  };
  SmallVector<Value *> Result;
  unsigned Next = 0;
  for (auto &Constraint :
       cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
    if (!Constraint.hasArg())
      continue;
    Value *Operand = Call.getArgOperand(Next++);
    // "S" is a register on x86 and a symbol elsewhere; clang spells out the
    // first.
    if (!isa<Constant>(Operand) && !Constraint.isIndirect &&
        !Constraint.isMultipleAlternative &&
        none_of(Constraint.Codes, TakesAnyValue) &&
        none_of(Constraint.Codes,
                [](StringRef Code) { return Code.starts_with("^Y"); }))
      Result.push_back(Operand);
  }
  return Result;
}

bool rbc::hasUnfoldedCall(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      return false;
    if (Call->isInlineAsm())
      return !unfoldedImmediates(*Call).empty();
    auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
    return Callee && isDiagnosed(*Callee);
  });
}

/// Whether \p U is `if (...) symbol();`, the idiom for a check at link time.
static bool isLinkTimeAssertion(const Use &U) {
  auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U) && Call->getType()->isVoidTy() &&
         Call->arg_empty() && !Call->doesNotReturn() &&
         Call == &Call->getParent()->front() &&
         !Call->getParent()->isEntryBlock() &&
         (Call->isTerminator() || Call->getNextNode()->isTerminator());
}

namespace {

class FoldingFinder {
public:
  FoldingFinder(const TargetLibraryInfo &Library, NeedsMap &Result)
      : Library(Library), Result(Result) {}
  void run(Module &M);

private:
  void visitCall(CallBase &Call);
  void foldValue(Foldability &Analysis, Value *V, const Function &In);
  void foldGuards(Value &Symbol);
  bool survivesFolding(Value &Symbol);
  bool survivesFolding(const BasicBlock &BB);

  const TargetLibraryInfo &Library;
  NeedsMap &Result;
  Foldability Guards{Foldability::ConstantEverywhere};
  Foldability Constants{Foldability::ConstantSomewhere};
  Foldability Objects{Foldability::KnownObject};
  /// By block number: reached from the entry by branches that cannot fold.
  DenseMap<const Function *, BitVector> Unguarded;
  DenseSet<const Value *> Kept, MayVanish, Guarded;
  DenseSet<const Function *> Folded;
};

} // namespace

void FoldingFinder::foldValue(Foldability &Analysis, Value *V,
                              const Function &In) {
  Result[&In].fold(Folding::Constants);
  Analysis.forEachBoundary(V, [&](Function &F) { Result[&F].Inlining = true; });
}

bool FoldingFinder::survivesFolding(const BasicBlock &BB) {
  const Function &F = *BB.getParent();
  BitVector &Reached = Unguarded[&F];
  if (Reached.empty()) {
    Reached.resize(F.getMaxBlockNumber());
    std::optional<PostDominatorTree> Joins;
    SmallVector<const BasicBlock *> Work = {&F.getEntryBlock()};
    while (!Work.empty()) {
      const BasicBlock *Next = Work.pop_back_val();
      if (Reached[Next->getNumber()])
        continue;
      Reached.set(Next->getNumber());
      if (Value *Condition = conditionOf(*Next);
          !Condition || !Guards.mayFold(Condition)) {
        append_range(Work, successors(Next));
        continue;
      }
      // Whichever way the branch folds, control reaches the join of its arms.
      if (!Joins)
        Joins.emplace(const_cast<Function &>(F));
      if (const BasicBlock *Join = Joins->getNode(Next)->getIDom()->getBlock())
        Work.push_back(Join);
    }
  }
  return Reached[BB.getNumber()];
}

/// Searches back from \p Symbol for a definition that must be emitted.
bool FoldingFinder::survivesFolding(Value &Symbol) {
  // Each value that was found, with the one that it refers to.
  SmallDenseMap<Value *, Value *, 16> Towards = {{&Symbol, nullptr}};
  SmallVector<Value *> Work = {&Symbol};
  while (!Work.empty()) {
    Value *Used = Work.pop_back_val();
    for (User *U : Used->users()) {
      auto *I = dyn_cast<Instruction>(U);
      Value *Holder = I ? I->getFunction() : U;
      if (MayVanish.contains(Holder) ||
          (I && !survivesFolding(*I->getParent())) ||
          !Towards.try_emplace(Holder, Used).second)
        continue;
      auto *Global = dyn_cast<GlobalValue>(Holder);
      if (Kept.contains(Holder) ||
          (Global && !Global->isDiscardableIfUnused())) {
        for (; Holder; Holder = Towards.lookup(Holder))
          Kept.insert(Holder);
        return true;
      }
      Work.push_back(Holder);
    }
  }
  MayVanish.insert_range(make_first_range(Towards));
  return false;
}

/// Folds the conditions on every way that leads to \p Symbol.
void FoldingFinder::foldGuards(Value &Symbol) {
  SmallVector<Value *> Work = {&Symbol};
  while (!Work.empty()) {
    Value *Used = Work.pop_back_val();
    if (!Guarded.insert(Used).second)
      continue;
    for (User *U : Used->users()) {
      auto *I = dyn_cast<Instruction>(U);
      Value *Holder = I ? I->getFunction() : U;
      auto *Global = dyn_cast<GlobalValue>(Holder);
      if (!Global ||
          (Global->isDiscardableIfUnused() && !survivesFolding(*Global)))
        Work.push_back(Holder);
      if (!I || survivesFolding(*I->getParent()) ||
          !Folded.insert(I->getFunction()).second)
        continue;
      for (BasicBlock &BB : *I->getFunction())
        if (Value *Condition = conditionOf(BB))
          foldValue(Guards, Condition, *I->getFunction());
    }
  }
}

void FoldingFinder::visitCall(CallBase &Call) {
  Function &F = *Call.getFunction();
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
    for (Value *Operand : unfoldedImmediates(Call))
      foldValue(Constants, Operand, F);
    // The assembler rejects a second copy of a named label.
    if (Asm->getAsmString().contains(':') &&
        Regex("(^|[;\n])[ \t]*[A-Za-z_.][A-Za-z0-9_.]*:")
            .match(Asm->getAsmString()))
      Call.setCannotDuplicate();
    // Clang adds three clobbers of flags to all assembly on x86.
    if (Asm->getConstraintString().count(',') >= ManyAsmRegisters + 2)
      Result[&F].raise(GlobalOpt, "its inline assembly takes many registers");
  } else if (Call.getType()->isX86_AMXTy() ||
             is_contained({Intrinsic::matrix_multiply,
                           Intrinsic::matrix_transpose,
                           Intrinsic::matrix_column_major_load,
                           Intrinsic::matrix_column_major_store},
                          Call.getIntrinsicID())) {
    Result[&F].raise(LoopOpt, "the host's passes lower its matrices");
  } else if (Call.getIntrinsicID() == Intrinsic::is_constant) {
    foldValue(Constants, Call.getArgOperand(0), F);
  } else if (Call.getIntrinsicID() == Intrinsic::objectsize) {
    foldValue(Objects, Call.getArgOperand(0), F);
  }
}

/// The one part of the host's GlobalOpt that folding cannot do without.
static void markUnwrittenGlobals(Module &M) {
  for (GlobalVariable &Global : M.globals())
    if (GlobalStatus Status; !Global.isConstant() && Global.hasLocalLinkage() &&
                             Global.hasDefinitiveInitializer() &&
                             !Global.hasSection() &&
                             !GlobalStatus::analyzeGlobal(&Global, Status) &&
                             Status.StoredType == GlobalStatus::NotStored &&
                             Status.Ordering == AtomicOrdering::NotAtomic)
      Global.setConstant(true);
}

void FoldingFinder::run(Module &M) {
  markUnwrittenGlobals(M);
  for (Function &F : M) {
    if (F.hasAvailableExternallyLinkage() && !isLibrarySymbol(F, Library))
      Result[&F].Inlining = true;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        visitCall(*Call);
  }

  for (GlobalObject &Symbol : M.global_objects()) {
    auto *Callee = dyn_cast<Function>(&Symbol);
    bool Diagnosed = Callee && isDiagnosed(*Callee);
    if (!Diagnosed &&
        (!Symbol.isDeclaration() || Symbol.hasExternalWeakLinkage() ||
         isLibrarySymbol(Symbol, Library)))
      continue;
    if (Diagnosed || !survivesFolding(Symbol))
      foldGuards(Symbol);
    bool OnlyAsserts = all_of(Symbol.uses(), isLinkTimeAssertion);
    if (Diagnosed || OnlyAsserts)
      for (User *U : Symbol.users())
        if (auto *I = dyn_cast<Instruction>(U))
          Result[I->getFunction()].fold(Diagnosed ? Folding::Constants
                                                  : Folding::Host);
  }
}

void rbc::findFoldingNeeds(Module &M, const TargetLibraryInfo &Library,
                           NeedsMap &Result) {
  FoldingFinder(Library, Result).run(M);
}
