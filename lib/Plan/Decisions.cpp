#include "rbc/Plan/Decisions.h"
#include "rbc/Options/Notes.h"
#include "rbc/Plan/Names.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

ChoiceKey ChoiceKey::of(const DecisionPoint &P, const Choice &C) {
  return {P.At, P.F ? portableName(P.F->getName()) : "",
          portableName(P.Subject), P.Occurrence, C.Name.str()};
}

void rbc::recordDecisions(const DecisionPoint &P,
                          std::vector<Decision> &Decisions) {
  for (const Choice &C : P.Choices)
    if (C.IsDecision && C.isOverruled())
      Decisions.push_back({ChoiceKey::of(P, C), C.Value});
}

static void noteIgnored(const ChoiceKey &Key, const Twine &Why) {
  printNote("the plan's " + Key.Name + " at " + pointName(Key.At) + " '" +
            Key.Subject + "' of '" + Key.Function + "' is ignored: " + Why);
}

void DecisionReplayer::replay(const DecisionPoint &P) {
  for (Choice &C : P.Choices)
    if (auto Found = Waiting.extract(ChoiceKey::of(P, C));
        Found && !C.isOverruled())
      if (Error E = C.set(std::move(Found.mapped())))
        noteIgnored(Found.key(), toString(std::move(E)));
}

void DecisionReplayer::noteUnused() {
  for (const auto &Entry : std::exchange(Waiting, {}))
    noteIgnored(Entry.first, "the compile never came to it");
}
