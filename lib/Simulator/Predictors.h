// Branch predictors with a global history, and the return stack.

#ifndef RBC_LIB_SIMULATOR_PREDICTORS_H
#define RBC_LIB_SIMULATOR_PREDICTORS_H

#include "rbc/Machine/Description.h"

namespace rbc::machine {

/// A 2-bit saturating counter, which starts as weakly false.
class Counter {
public:
  bool predicts() const { return Value >= 2; }
  void learn(bool Outcome) {
    Value += (Outcome & (Value != 3)) - (!Outcome & (Value != 0));
  }

private:
  uint16_t Value = 1;
};

/// A branch is known by its address in instructions. Each function records an
/// outcome, and gives whether it was mispredicted.
class HistoryPredictor {
public:
  explicit HistoryPredictor(const Description &MD)
      : IndexMask(MD.PredictorEntries - 1),
        HistoryMask((1u << MD.HistoryBits) - 1), Global(MD.PredictorEntries),
        Local(MD.PredictorEntries), PrefersGlobal(MD.PredictorEntries) {}

  bool gshare(uint32_t Branch, bool IsTaken) {
    Counter &C = Global[(Branch ^ History) & IndexMask];
    bool Wrong = C.predicts() != IsTaken;
    C.learn(IsTaken);
    History = (History << 1 | IsTaken) & HistoryMask;
    return Wrong;
  }

  /// Follows gshare or the branch's own counter, whichever has been right more
  /// often when they differed.
  bool tournament(uint32_t Branch, bool IsTaken) {
    Counter &Own = Local[Branch & IndexMask];
    bool LocalWrong = Own.predicts() != IsTaken;
    Own.learn(IsTaken);
    bool GlobalWrong = gshare(Branch, IsTaken);
    if (LocalWrong == GlobalWrong)
      return LocalWrong;
    Counter &Chooser = PrefersGlobal[Branch & IndexMask];
    bool Wrong = Chooser.predicts() ? GlobalWrong : LocalWrong;
    Chooser.learn(LocalWrong);
    return Wrong;
  }

private:
  uint32_t IndexMask, HistoryMask, History = 0;
  std::vector<Counter> Global, Local, PrefersGlobal;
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
