// The answers that overruled the compiler, as a plan holds and replays them.

#ifndef RBC_PLAN_DECISIONS_H
#define RBC_PLAN_DECISIONS_H

#include "rbc/Plan/Question.h"
#include <map>

namespace rbc {

/// Names one choice of one question. A compile that gets the same answers asks
/// the same questions, so this finds it again.
struct ChoiceKey {
  Point At = Point::Start;
  std::string Function, Subject;
  unsigned Occurrence = 0;
  std::string Name;

  static ChoiceKey of(const Question &Q, const Choice &C);
  bool operator<(const ChoiceKey &Other) const {
    return std::tie(At, Function, Subject, Occurrence, Name) <
           std::tie(Other.At, Other.Function, Other.Subject, Other.Occurrence,
                    Other.Name);
  }
};

struct Decision : ChoiceKey {
  Answer Value;
};

/// Appends the choices of \p Q that were overruled.
void recordDecisions(const Question &Q, std::vector<Decision> &Decisions);

/// Gives recorded answers again. A plan may have been edited, so one that is
/// illegal or is never asked for gets a note and has no effect.
class DecisionReplayer {
public:
  void add(const Decision &D) { Waiting[D] = D.Value; }
  bool empty() const { return Waiting.empty(); }

  void answer(const Question &Q);
  void noteUnused();

private:
  std::map<ChoiceKey, Answer> Waiting;
};

} // namespace rbc

#endif
