// The symbols that an object needs or exports, and the code that runs before
// main. Witnesses.h covers the symbols that the IR names.

#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

SmallVector<Function *> rbc::findConstructors(Module &M) {
  SmallVector<Function *> Constructors;
  if (GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
      List && List->hasInitializer())
    for (Value *Entry : List->getInitializer()->operands())
      if (auto *Fields = dyn_cast<ConstantStruct>(Entry))
        if (auto *F = dyn_cast<Function>(Fields->getOperand(1));
            F && !F->isDeclaration())
          Constructors.push_back(F);
  return Constructors;
}

static void simplifyWithCallees(Function &Root, RequirementMap &Result) {
  SmallSetVector<Function *, 8> Work;
  Work.insert(&Root);
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    Result[Work[Next]].require(Simplification::Host);
    forEachDefinedCallee(*Work[Next], [&](Function &F) { Work.insert(&F); });
  }
}

void rbc::simplifyWithFlagWriters(Function &Reader, RequirementMap &Result) {
  Result[&Reader].require(Simplification::Host);
  for (Instruction &I : instructions(Reader)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    auto *Flag =
        Load ? dyn_cast<GlobalVariable>(Load->getPointerOperand()) : nullptr;
    if (!Flag || !Flag->hasLocalLinkage() ||
        Flag->hasNUsesOrMore(tuning::MaxFlagUses))
      continue;
    for (User *U : Flag->users())
      if (auto *Store = dyn_cast<StoreInst>(U)) {
        Function &Writer = *Store->getFunction();
        Result[&Writer].require(Simplification::Host);
        // Only dead code may call a setter.
        if (Writer.hasLocalLinkage() && Writer.size() == 1)
          simplifyUsers(Writer, Result, isNeverInlined);
      }
  }
}

SmallVector<GlobalValue *> rbc::findPossiblyUndefinedSymbols(Module &M) {
  bool Hosted = all_of(M, isHosted);
  SmallVector<GlobalValue *> PossiblyUndefined;
  for (GlobalObject &Symbol : M.global_objects())
    if (Symbol.isDeclarationForLinker() && !Symbol.use_empty() &&
        !Symbol.hasExternalWeakLinkage() &&
        !Symbol.getName().starts_with("llvm.") && !isMarkedAsLinked(Symbol) &&
        !(Hosted && (isInCLibrary(Symbol) || isInRuntimeLibrary(Symbol))))
      PossiblyUndefined.push_back(&Symbol);
  return PossiblyUndefined;
}

bool rbc::mayOverwriteReference(const Function &F) {
  SmallPtrSet<const Value *, 4> Places;
  for (const Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      if (Places.contains(Store->getPointerOperand()))
        return true;
      auto *Stored = dyn_cast<GlobalValue>(
          Store->getValueOperand()->stripInBoundsConstantOffsets());
      if (Stored && Stored->isDeclarationForLinker())
        Places.insert(Store->getPointerOperand());
    }
  return false;
}

bool rbc::exportsDependOnInlining(const Module &M) {
  return M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default &&
         any_of(M.global_objects(), [](const GlobalObject &Copy) {
           return Copy.hasLinkOnceLinkage() && !Copy.hasHiddenVisibility();
         });
}

/// Its callers may build, end or fit their stack only if \p Callee is inlined.
static bool mustBeInlined(const Function &Callee) {
  return Callee.hasFnAttribute(Attribute::AlwaysInline) ||
         hasUnfoldedCall(Callee);
}

/// A call of an empty function may keep a loop, or keep a call from being a
/// jump.
static bool hasNoEffect(const Function &Callee) {
  return none_of(instructions(Callee),
                 std::mem_fn(&Instruction::mayHaveSideEffects));
}

/// Clang takes a function of another file to be local only if it is hidden, or
/// the code is not position-independent. The linker knows better. An imported
/// body has a level, unlike that of a C99 inline function.
void rbc::markFunctionsOfLink(Module &M) {
  for (Function &F : M)
    if ((F.hasAvailableExternallyLinkage() && recordedLevel(F)) ||
        (F.isDeclaration() && F.isDSOLocal() && F.hasDefaultVisibility() &&
         M.getPIELevel() != PIELevel::Default &&
         M.getTargetTriple().isOSBinFormatELF()))
      markAsLinked(F);
}

RequirementMap rbc::findLinkTimeRequirements(Module &M) {
  RequirementMap Result;
  for (Function &Callee : M) {
    if (Callee.isDeclaration())
      continue;
    bool MustGo = mustBeInlined(Callee), MayGo = hasNoEffect(Callee);
    for (User *U : Callee.users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && (MustGo || (MayGo && Call->use_empty())))
        Result[Call->getCaller()].require(Simplification::Host);
  }
  return Result;
}

void rbc::requireStockLibraryCalls(Module &M, RequirementMap &Result) {
  bool Hosted = all_of(M, isHosted);
  for (Function &F : M)
    if (any_of(instructions(F), [&](const Instruction &I) {
          return (!isa<CallBase>(I) && mayLowerToLibm(I)) ||
                 (!Hosted && mayLowerToLibc(I)) || mayLowerToSupportCall(I);
        }))
      Result[&F].require(Simplification::Host);
}

void rbc::requireStockStartUp(Module &M, RequirementMap &Result) {
  for (Function *F : findConstructors(M))
    if (findOpaqueCallees(*F).empty())
      simplifyWithCallees(*F, Result);
  // A resolver runs before any library can be called.
  for (GlobalIFunc &Dispatched : M.ifuncs())
    if (Function *Resolver = Dispatched.getResolverFunction())
      simplifyWithCallees(*Resolver, Result);
}
