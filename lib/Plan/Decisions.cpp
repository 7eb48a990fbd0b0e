#include "rbc/Plan/Decisions.h"
#include "rbc/Options/Notes.h"
#include "rbc/Plan/Names.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

ChoiceKey ChoiceKey::of(const Question &Q, const Choice &C) {
  return {Q.At, Q.F ? portableName(Q.F->getName()) : "",
          portableName(Q.Subject), Q.Occurrence, C.Name.str()};
}

void rbc::recordDecisions(const Question &Q, std::vector<Decision> &Decisions) {
  for (const Choice &C : Q.Choices)
    if (C.IsDecision && C.isOverruled())
      Decisions.push_back({ChoiceKey::of(Q, C), C.Value});
}

static void noteIgnored(const ChoiceKey &Key, const Twine &Why) {
  printNote("the plan's " + Key.Name + " at " + pointName(Key.At) + " '" +
            Key.Subject + "' of '" + Key.Function + "' is ignored: " + Why);
}

void DecisionReplayer::answer(const Question &Q) {
  for (Choice &C : Q.Choices)
    if (auto Found = Waiting.extract(ChoiceKey::of(Q, C));
        Found && !C.isOverruled())
      if (Error E = C.set(std::move(Found.mapped())))
        noteIgnored(Found.key(), toString(std::move(E)));
}

void DecisionReplayer::noteUnused() {
  for (const auto &Entry : std::exchange(Waiting, {}))
    noteIgnored(Entry.first, "the compile never came to it");
}
