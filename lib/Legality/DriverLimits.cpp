#include "rbc/Legality/DriverLimits.h"
#include "Rules.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;

static StringRef originOf(const Function &F) {
  return F.getName().split('.').first;
}

DriverLimits::DriverLimits(Module &M, const RequirementMap &Referring) {
  SetVector<Function *> Folding(from_range, make_first_range(Referring));
  for (auto &[F, Needs] : findSimplificationRequirements(M))
    if (Needs.MinSimplification == Simplification::Host)
      Folding.insert(F);
  for (size_t Next = 0; Next < Folding.size(); ++Next) {
    Folded.insert(originOf(*Folding[Next]));
    forEachDefinedCallee(*Folding[Next], [&](Function &Callee) {
      if (!Callee.hasFnAttribute(Attribute::NoInline)) {
        Inlined.insert(originOf(Callee));
        Folding.insert(&Callee);
      }
    });
  }

  // A cycle of jumps may also pass through outside code.
  DenseMap<Function *, SmallVector<Function *, 2>> Jumpers;
  for (auto &[F, Needs] : findCodeGenRequirements(M)) {
    if (Needs.IsRecursive)
      Recursive.insert(originOf(*F));
    forEachTailCallee(*F,
                      [&, F = F](Function *To) { Jumpers[To].push_back(F); });
  }
  SetVector<Function *> Leaving(from_range, Jumpers[nullptr]);
  for (size_t Next = 0; Next < Leaving.size(); ++Next) {
    Recursive.insert(originOf(*Leaving[Next]));
    Leaving.insert_range(Jumpers[Leaving[Next]]);
  }
}

bool DriverLimits::needsFolding(const Function &F) const {
  return Folded.contains(originOf(F));
}

bool DriverLimits::needsSmallFrame(const Function &F) const {
  return Recursive.contains(originOf(F));
}

bool DriverLimits::needsInlining(const Function &Callee) const {
  return Inlined.contains(originOf(Callee));
}

std::string DriverLimits::whyAllPasses(const Function *F) const {
  std::string Who = F ? "the function" : "a function of the module";
  if (F ? needsFolding(*F) : !Folded.empty())
    return Who + " may build or link only when it is folded";
  if (F ? needsSmallFrame(*F) : !Recursive.empty())
    return Who + " may recurse, and fit its stack only when it is optimised";
  return "";
}
