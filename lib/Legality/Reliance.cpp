#include "rbc/Legality/Reliance.h"
#include "rbc/Legality/Needs.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace rbc;

static StringRef originOf(const Function &F) {
  return F.getName().split('.').first;
}

Reliance::Reliance(const Module &M) {
  // Finding the needs marks the module, and a mere watcher must change nothing.
  std::unique_ptr<Module> Copy = CloneModule(M);
  TargetLibraryInfoImpl KnownFunctions(M.getTargetTriple());
  TargetLibraryInfo Library(KnownFunctions);
  NeedsMap Folding, Stack;
  findFoldingNeeds(*Copy, Library, Folding);
  findStackNeeds(*Copy, Library, Stack);

  SmallVector<const Function *> Work;
  for (const Function &F : *Copy) {
    Needs Folds = Folding.lookup(&F), Frame = Stack.lookup(&F);
    if (Folds.Inlining || Frame.Inlining)
      Inlined.insert(originOf(F));
    if (Frame.TailCalls || Frame.Recursive || Frame.Floor != NoOpt)
      Recursive.insert(originOf(F));
    if (Folds.Fold != Folding::None || Folds.Floor != NoOpt)
      Work.push_back(&F);
    for (const Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->isInlineAsm() && Call->cannotDuplicate())
        Labels.push_back(cast<InlineAsm>(Call->getCalledOperand()));
  }
  // What is folded only once it is inlined is folded in its callers.
  SmallPtrSet<const Function *, 16> Seen(from_range, Work);
  while (!Work.empty()) {
    const Function &F = *Work.pop_back_val();
    Folded.insert(originOf(F));
    if (!needsInlining(F) && !F.hasFnAttribute(Attribute::AlwaysInline))
      continue;
    for (const User *U : F.users())
      if (auto *I = dyn_cast<Instruction>(U);
          I && Seen.insert(I->getFunction()).second)
        Work.push_back(I->getFunction());
  }
}

void Reliance::pinLabels() const {
  for (InlineAsm *Asm : Labels)
    for (User *U : Asm->users())
      cast<CallBase>(U)->setCannotDuplicate();
}

bool Reliance::isLabel(const CallBase &Call) const {
  return is_contained(Labels, Call.getCalledOperand());
}

bool Reliance::needsFolding(const Function &F) const {
  return Folded.contains(originOf(F));
}

bool Reliance::needsSmallFrame(const Function &F) const {
  return Recursive.contains(originOf(F));
}

bool Reliance::needsInlining(const Function &Callee) const {
  return Inlined.contains(originOf(Callee));
}

std::string Reliance::whyAllPasses(const Function *F) const {
  std::string Who = F ? "the function" : "a function of the module";
  if (F ? needsFolding(*F) || needsInlining(*F)
        : !Folded.empty() || !Inlined.empty())
    return Who + " may build or link only when it is folded";
  if (F ? needsSmallFrame(*F) : !Recursive.empty())
    return Who + " may recurse, and fit its stack only when it is optimised";
  return "";
}
