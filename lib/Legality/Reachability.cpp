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
    : M(M), Unproven(from_range, Symbols) {
  Unproven.insert_range(Functions);
  TransitiveUsers.insert_range(Symbols);
  TransitiveUsers.insert_range(Functions);
  for (size_t Next = 0; Next < TransitiveUsers.size(); ++Next)
    for (User *U : TransitiveUsers[Next]->users()) {
      auto *I = dyn_cast<Instruction>(U);
      TransitiveUsers.insert(I ? I->getFunction() : U);
    }
}

void Explorer::reach(Function &F, Arguments Passed,
                     uint64_t ApproximateArguments) {
  Found.Used.insert(&F);
  if (IsProven)
    Found.ProvenUsed.insert(&F);
  if (!TransitiveUsers.contains(&F))
    return;
  auto &Earlier = Searches[&F];
  Arguments Inputs(F.arg_size());
  auto Covers = [&](const Visit &V) {
    return (V.Passed == Inputs || V.Passed == Passed) &&
           (!IsProven ||
            (V.IsProven && !(V.ApproximateArguments & ~ApproximateArguments)));
  };
  if (any_of(Earlier, Covers) ||
      (Earlier.size() >= MaxSearches &&
       (Passed != Inputs || Earlier.size() >= 2 * MaxSearches)))
    return;
  Queue.push_back(Earlier.emplace_back(
      Visit{&F, std::move(Passed), IsProven, ApproximateArguments}));
}

/// Outside code can see \p C, and so all that it points to.
void Explorer::markLive(Constant &C) {
  SmallVector<Constant *> Work = {&C};
  while (!Work.empty()) {
    Constant *Next = Work.pop_back_val();
    if (isa<ConstantData>(Next))
      continue;
    auto [Kept, IsNew] = LiveConstants.try_emplace(Next, IsProven);
    if (!IsNew && (!IsProven || std::exchange(Kept->second, true)))
      continue;
    auto *Global = dyn_cast<GlobalValue>(Next);
    auto *F = dyn_cast<Function>(Next);
    if (Global && Global->isDeclarationForLinker()) {
      Found.Used.insert(Global);
      if (IsProven && Found.ProvenUsed.insert(Global).second)
        Unproven.erase(Global);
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
void Explorer::markLive(Term *T) {
  if (!T)
    return;
  SaveAndRestore Guard(IsProven, IsProven && !T->IsApproximate);
  if (Term *Object = T->object(); Object->Symbol && Object->Kind != Term::Input)
    markLive(*Object->Symbol);
  if (!T->Varies || T->Kind == Term::Unknown)
    return;
  SmallVector<Term *, 16> Parts = T->parts();
  // An arm that no input selects decides nothing.
  auto IsUnselected = [&](Term *Symbol) {
    return any_of(Parts, [&](Term *Choice) {
      if (!Choice->is(Instruction::Select))
        return false;
      auto [Condition, IfTrue, IfFalse] = Choice->Operands;
      return (is_contained(IfTrue->parts(), Symbol) &&
              !Path.mayHold(Condition)) ||
             (is_contained(IfFalse->parts(), Symbol) &&
              !Path.mayHold(Path.negate(Condition)));
    });
  };
  for (Term *Part : Parts)
    if (Part->Kind == Term::Compare &&
        Part->Operands[1]->Kind == Term::Address &&
        Part->Operands[0]->Kind == Term::Input &&
        Path.dependsOn(*T, *Part->Operands[0]))
      markLive(Part->Operands[1]);
    else if (Part->Symbol && Part->Kind != Term::Unknown &&
             !(IsProven ? LiveConstants.lookup(Part->Symbol)
                        : LiveConstants.contains(Part->Symbol)) &&
             (Part->Kind == Term::Input
                  ? Path.dependsOn(*T, *Part)
                  : T->Bits > 1 && reallyVaries(T) && !IsUnselected(Part)))
      markLive(*Part->Symbol);
}

void Explorer::observeStores(ArrayRef<Term *> PassedPointers) {
  for (const Event &Store : Path.pendingStores()) {
    Term *Object = Store.Base->object();
    if (!Object->isLocalObject() || any_of(PassedPointers, [&](Term *T) {
          return T && T->object() == Object;
        })) {
      // A later store may yet overwrite it.
      SaveAndRestore Guard(IsProven, false);
      markLive(Store.Value);
      markLive(Store.Base);
    }
  }
}

Survivors Explorer::run() {
  for (GlobalValue &Global : M.global_values())
    if (!Global.isDeclaration() && !Global.isDiscardableIfUnused() &&
        TransitiveUsers.contains(&Global))
      markLive(Global);
  for (; !Queue.empty() && !Unproven.empty(); Queue.pop_front()) {
    Current = std::move(Queue.front());
    search();
  }
  return std::move(Found);
}

Survivors rbc::findSurvivors(Module &M, ArrayRef<GlobalValue *> Symbols,
                             ArrayRef<Function *> Functions) {
  return Explorer(M, Symbols, Functions).run();
}
