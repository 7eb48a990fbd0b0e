// Branch predictors with a global history, and the return stack.

#ifndef RBC_LIB_SIMULATOR_PREDICTORS_H
#define RBC_LIB_SIMULATOR_PREDICTORS_H

#include "rbc/Machine/Description.h"

namespace rbc::machine {

/// A 2-bit saturating counter, which starts as weakly false.
enum class Counter : uint16_t { Lowest, WeaklyFalse, WeaklyTrue, Highest };

constexpr bool predicts(Counter C) { return C >= Counter::WeaklyTrue; }
constexpr Counter trained(Counter C, bool Outcome) {
  return Counter(int(C) + (Outcome & (C != Counter::Highest)) -
                 (!Outcome & (C != Counter::Lowest)));
}

/// The next state of a tournament predictor's counters for one branch.
struct alignas(8) TournamentStep {
  /// The branch's own counter, plus 4 times the one that chooses.
  uint16_t Own;
  Counter Global;
  uint16_t IsWrong;
};

/// Follows the global counter or the branch's own, whichever has been right
/// more often when they differed.
constexpr TournamentStep stepTournament(unsigned Own, Counter Global,
                                        bool IsTaken) {
  Counter Local = Counter(Own % 4), PrefersGlobal = Counter(Own / 4);
  bool LocalWrong = predicts(Local) != IsTaken;
  bool GlobalWrong = predicts(Global) != IsTaken;
  bool IsWrong = predicts(PrefersGlobal) ? GlobalWrong : LocalWrong;
  if (LocalWrong != GlobalWrong)
    PrefersGlobal = trained(PrefersGlobal, LocalWrong);
  return {uint16_t(int(trained(Local, IsTaken)) + 4 * int(PrefersGlobal)),
          trained(Global, IsTaken), IsWrong};
}

/// A branch is known by its address in instructions. Each function records an
/// outcome, and returns whether it was mispredicted.
class HistoryPredictor {
public:
  explicit HistoryPredictor(const Description &MD)
      : IndexMask(MD.PredictorEntries - 1),
        HistoryMask((1u << MD.HistoryBits) - 1),
        Global(MD.PredictorEntries, Counter::WeaklyFalse),
        PerBranch(MD.PredictorEntries, (1 + 4) * int(Counter::WeaklyFalse)) {
    for (unsigned N = 0; N != Steps.size(); ++N)
      Steps[N] = stepTournament(N / 4 % 16, Counter(N % 4), N / 64);
  }

  bool gshare(uint32_t Branch, bool IsTaken) {
    Counter &C = advance(Branch, IsTaken);
    return predicts(std::exchange(C, trained(C, IsTaken))) != IsTaken;
  }

  [[gnu::always_inline]] bool tournament(uint32_t Branch, bool IsTaken) {
    uint16_t &Own = PerBranch[Branch & IndexMask];
    Counter &Shared = advance(Branch, IsTaken);
    const TournamentStep &Step =
        Steps[size_t(Shared) + 4 * size_t(Own) + 64 * IsTaken];
    Own = Step.Own;
    Shared = Step.Global;
    return Step.IsWrong;
  }

private:
  /// Adds to the history, and returns the counter that it chose before.
  Counter &advance(uint32_t Branch, bool IsTaken) {
    uint32_t Before =
        std::exchange(History, (History << 1 | IsTaken) & HistoryMask);
    return Global[(Branch ^ Before) & IndexMask];
  }

  uint32_t IndexMask, HistoryMask, History = 0;
  std::vector<Counter> Global;
  std::vector<uint16_t> PerBranch;
  /// stepTournament() for all arguments, which spares the host its branches.
  std::array<TournamentStep, 128> Steps;
};

/// A ring, in which a deep call overwrites the oldest return address.
class ReturnStack {
public:
  explicit ReturnStack(unsigned Size) : Addresses(Size) {}

  void push(uint64_t Address) {
    Top = Top + 1 == Addresses.size() ? 0 : Top + 1;
    Addresses[Top] = Address;
  }
  uint64_t pop() {
    return Addresses[std::exchange(Top, (Top ? Top : Addresses.size()) - 1)];
  }

private:
  std::vector<uint64_t> Addresses;
  size_t Top = 0;
};

} // namespace rbc::machine

#endif
