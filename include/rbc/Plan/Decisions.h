// The choices that overruled the compiler, as a plan holds and replays them.

#ifndef RBC_PLAN_DECISIONS_H
#define RBC_PLAN_DECISIONS_H

#include "rbc/Plan/Hook.h"
#include <map>

namespace rbc {

/// Names one choice of one decision. A compile that makes the same choices
/// reaches the same decisions, so the key finds it again.
struct ChoiceKey {
  Point At = Point::Start;
  std::string Function, Subject;
  unsigned Occurrence = 0;
  std::string Name;

  static ChoiceKey of(const DecisionPoint &P, const Choice &C);
  bool operator<(const ChoiceKey &Other) const {
    return std::tie(At, Function, Subject, Occurrence, Name) <
           std::tie(Other.At, Other.Function, Other.Subject, Other.Occurrence,
                    Other.Name);
  }
};

struct Decision : ChoiceKey {
  ChoiceValue Value;
};

/// Appends the choices of \p P that were overruled.
void recordDecisions(const DecisionPoint &P, std::vector<Decision> &Decisions);

/// Makes recorded choices again. A plan may have been edited, so one that is
/// illegal or is never reached gets a note and has no effect.
class DecisionReplayer {
public:
  void add(const Decision &D) { Waiting[D] = D.Value; }
  bool empty() const { return Waiting.empty(); }

  void replay(const DecisionPoint &P);
  void noteUnused();

private:
  std::map<ChoiceKey, ChoiceValue> Waiting;
};

} // namespace rbc

#endif
