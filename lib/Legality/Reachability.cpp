// Keeps the symbols that are observed, and queues the functions that are
// reached.

#include "Reachability.h"
#include "Explorer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace rbc;

/// How many lists of arguments a function is searched with.
static constexpr unsigned MaxSearches = 3;

Explorer::Explorer(Module &M, ArrayRef<GlobalValue *> Symbols,
                   ArrayRef<Function *> Functions)
    : M(M), Wanted(from_range, Symbols) {
  Wanted.insert_range(Functions);
  Leading.insert_range(Symbols);
  Leading.insert_range(Functions);
  for (size_t Next = 0; Next < Leading.size(); ++Next)
    for (User *U : Leading[Next]->users()) {
      auto *I = dyn_cast<Instruction>(U);
      Leading.insert(I ? I->getFunction() : U);
    }
}

void Explorer::reach(Function &F, Arguments Passed, uint64_t Guessed) {
  Found.Used.insert(&F);
  if (IsSure)
    Found.SurelyUsed.insert(&F);
  if (!Leading.contains(&F))
    return;
  auto &Earlier = Searches[&F];
  Arguments Inputs(F.arg_size());
  auto Covers = [&](const Visit &V) {
    return (V.Passed == Inputs || V.Passed == Passed) &&
           (!IsSure || (V.IsSure && !(V.Guessed & ~Guessed)));
  };
  if (any_of(Earlier, Covers) ||
      (Earlier.size() >= MaxSearches &&
       (Passed != Inputs || Earlier.size() >= 2 * MaxSearches)))
    return;
  Queue.push_back(
      Earlier.emplace_back(Visit{&F, std::move(Passed), IsSure, Guessed}));
}

/// Outside code can see \p C, and so all that it points to.
void Explorer::keep(Constant &C) {
  SmallVector<Constant *> Work = {&C};
  while (!Work.empty()) {
    Constant *Next = Work.pop_back_val();
    if (isa<ConstantData>(Next))
      continue;
    auto [Kept, IsNew] = KeptConstants.try_emplace(Next, IsSure);
    if (!IsNew && (!IsSure || std::exchange(Kept->second, true)))
      continue;
    auto *Global = dyn_cast<GlobalValue>(Next);
    auto *F = dyn_cast<Function>(Next);
    if (Global && Global->isDeclarationForLinker()) {
      Found.Used.insert(Global);
      if (IsSure && Found.SurelyUsed.insert(Global).second)
        Wanted.erase(Global);
    } else if (F) {
      reach(*F, Arguments(F->arg_size()));
    } else {
      for (Value *Operand : Next->operand_values())
        if (auto *Part = dyn_cast<Constant>(Operand))
          Work.push_back(Part);
    }
  }
}

/// Keeps the symbols that decide \p T's value.
void Explorer::keep(Term *T) {
  if (!T)
    return;
  SaveAndRestore Guard(IsSure, IsSure && !T->IsGuess);
  if (Term *Object = T->object(); Object->Symbol && Object->Kind != Term::Input)
    keep(*Object->Symbol);
  if (!T->Varies || T->Kind == Term::Unknown)
    return;
  for (Term *Part : T->parts())
    if (Part->Kind == Term::Compare &&
        Part->Operands[1]->Kind == Term::Address &&
        Part->Operands[0]->Kind == Term::Input &&
        Path.dependsOn(*T, *Part->Operands[0]))
      keep(Part->Operands[1]);
    else if (Part->Symbol && Part->Kind != Term::Unknown &&
             !(IsSure ? KeptConstants.lookup(Part->Symbol)
                      : KeptConstants.contains(Part->Symbol)) &&
             (Part->Kind == Term::Input ? Path.dependsOn(*T, *Part)
                                        : T->Bits > 1 && reallyVaries(T)))
      keep(*Part->Symbol);
}

void Explorer::observeStores(ArrayRef<Term *> Lent) {
  for (const Event &Store : Path.pendingStores()) {
    Term *Object = Store.Base->object();
    if (!Object->isLocalObject() ||
        any_of(Lent, [&](Term *T) { return T && T->object() == Object; })) {
      // A later store may yet overwrite it.
      SaveAndRestore Guard(IsSure, false);
      keep(Store.Value);
      keep(Store.Base);
    }
  }
}

Survivors Explorer::run() {
  for (GlobalValue &Global : M.global_values())
    if (!Global.isDeclaration() && !Global.isDiscardableIfUnused() &&
        Leading.contains(&Global))
      keep(Global);
  for (; !Queue.empty() && !Wanted.empty(); Queue.pop_front()) {
    Current = std::move(Queue.front());
    search();
  }
  return std::move(Found);
}

Survivors rbc::findSurvivors(Module &M, ArrayRef<GlobalValue *> Symbols,
                             ArrayRef<Function *> Functions) {
  return Explorer(M, Symbols, Functions).run();
}
