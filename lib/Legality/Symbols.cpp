// The object may need no symbol that stock's does not, since it may not exist.
// Each undefined symbol must be known to exist, or one reference to it must be
// proved to survive any optimiser. Otherwise the code that leads to it gets
// what stock would give it.
//
// Likewise each constructor must be proved to need the running program.

#include "KnownSymbols.h"
#include "Reachability.h"
#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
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
      if (auto *Store = dyn_cast<StoreInst>(U))
        Result[Store->getFunction()].require(Simplification::Host);
  }
}

SmallVector<GlobalValue *> rbc::findPossiblyUndefinedSymbols(Module &M) {
  bool Hosted = all_of(M, isHosted);
  SmallVector<GlobalValue *> PossiblyUndefined;
  for (GlobalObject &Symbol : M.global_objects())
    if (Symbol.isDeclarationForLinker() && !Symbol.use_empty() &&
        !Symbol.hasExternalWeakLinkage() &&
        !Symbol.getName().starts_with("llvm.") &&
        !(Hosted && (isInCLibrary(Symbol) || isInRuntimeLibrary(Symbol))))
      PossiblyUndefined.push_back(&Symbol);
  return PossiblyUndefined;
}

/// For a module with one sure call of libm, which shows that all of it is
/// there.
static void eraseLibm(SmallVectorImpl<GlobalValue *> &Symbols,
                      const Module &M) {
  TargetLibraryInfoImpl KnownFunctions(M.getTargetTriple());
  TargetLibraryInfo Library(KnownFunctions);
  erase_if(Symbols, [&](const GlobalValue *Symbol) {
    auto *F = dyn_cast<Function>(Symbol);
    LibFunc Ignored;
    return F && Library.getLibFunc(*F, Ignored) &&
           F->getReturnType()->isFloatingPointTy();
  });
}

static RequirementMap findUsers(ArrayRef<GlobalValue *> PossiblyUndefined,
                                const DenseSet<const GlobalValue *> &Used) {
  RequirementMap Users;
  for (GlobalValue *Symbol : PossiblyUndefined)
    if (!Used.contains(Symbol))
      simplifyUsers(*Symbol, Users, [&](const Function &F) {
        return Used.contains(&F) && isNeverInlined(F);
      });
  return Users;
}

/// The code that leads to \p Symbol, or enough of it to show that it is too
/// much to simplify.
static Doubt findDoubt(GlobalValue &Symbol,
                       const DenseSet<const GlobalValue *> &Used) {
  auto IsTooLarge = [](const Function &F) {
    return hasMoreInstructionsThan(F, tuning::MaxOptionalSize);
  };
  RequirementMap Users;
  unsigned Size = 0;
  simplifyUsers(Symbol, Users, [&](const Function &F) {
    return IsTooLarge(F) ||
           (Size += F.getInstructionCount()) > tuning::MaxOptionalSize ||
           (Used.contains(&F) && isNeverInlined(F));
  });
  for (Function *F : to_vector(make_first_range(Users)))
    if (!IsTooLarge(*F))
      simplifyWithFlagWriters(*F, Users);
  return Doubt(from_range, make_first_range(Users));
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

RequirementMap rbc::findLinkTimeRequirements(Module &M) {
  SmallVector<GlobalValue *> PossiblyUndefined =
      findPossiblyUndefinedSymbols(M);
  // What was imported exists.
  erase_if(PossiblyUndefined, std::not_fn(&GlobalValue::isDeclaration));
  RequirementMap Result = findUsers(
      PossiblyUndefined, findSurvivors(M, PossiblyUndefined, {}).Used);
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

void rbc::requireStockReferences(Module &M, RequirementMap &Result,
                                 std::vector<Doubt> &Doubts) {
  bool Hosted = all_of(M, isHosted);
  SmallVector<GlobalValue *> PossiblyUndefined =
      findPossiblyUndefinedSymbols(M);
  SmallVector<Function *> Constructors = findConstructors(M);
  Survivors Proved = findSurvivors(M, PossiblyUndefined, Constructors);

  bool HasLibm = Hosted && Proved.UsesLibm;
  if (HasLibm)
    eraseLibm(PossiblyUndefined, M);
  for (auto &Entry : findUsers(PossiblyUndefined, Proved.Used))
    simplifyWithFlagWriters(*Entry.first, Result);
  for (GlobalValue *Symbol : PossiblyUndefined)
    if (Proved.Used.contains(Symbol) && !Proved.ProvenUsed.contains(Symbol))
      Doubts.push_back(findDoubt(*Symbol, Proved.ProvenUsed));
  for (Function &F : M)
    if (any_of(instructions(F), [&](const Instruction &I) {
          return (!HasLibm && mayLowerToLibm(I)) ||
                 (!Hosted && mayLowerToLibc(I)) || mayLowerToSupportCall(I);
        }))
      Result[&F].require(Simplification::Host);

  for (Function *F : Constructors)
    if (!Proved.Effectful.contains(F))
      simplifyWithCallees(*F, Result);
  // A resolver runs before any library can be called.
  for (GlobalIFunc &Dispatched : M.ifuncs())
    if (Function *Resolver = Dispatched.getResolverFunction())
      simplifyWithCallees(*Resolver, Result);
}
