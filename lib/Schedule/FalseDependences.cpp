#include "FalseDependences.h"
#include "Layout.h"
#include "rbc/Schedule/Liveness.h"
#include <bitset>

using namespace llvm;
using namespace rbc::machine;

void rbc::machine::forwardCopies(Routine &R) {
  struct Copy {
    Operand To, From;
  };
  for (Block &B : R.Blocks) {
    if (B.Interval)
      continue;
    SmallVector<Copy, 8> Valid;
    for (Instr &I : B.Code) {
      // The convention fixes the registers of a call or return.
      if (I.endsBlock() && I.Op != Opcode::JumpIndirect)
        break;
      for (Copy C : Valid)
        replace(I.Uses, C.To, C.From);
      for (Reg Def : I.Defs)
        erase_if(Valid, [&](Copy C) {
          return C.To.reg() == Def || C.From.reg() == Def;
        });
      if (I.isCopy() && I.Uses[0].reg() != I.Defs[0])
        Valid.push_back({Operand::reg(I.Defs[0]), I.Uses[0]});
    }
    erase_if(B.Code, [](const Instr &I) {
      return I.isCopy() && I.Uses[0].reg() == I.Defs[0];
    });
  }
}

namespace {

/// Renames the values that are born and die in one block.
class LocalRenamer {
public:
  LocalRenamer(Block &B, const Liveness &Live, const Convention &Calls);
  void run();

private:
  using Registers = std::bitset<FirstVirtual>;

  std::optional<size_t> lastReader(size_t Def) const;
  void rename(size_t Def, size_t Last);

  std::vector<Instr> &Code;
  const Liveness &Live;
  const Convention &Calls;
  /// By position: what the instruction writes, and what is live after it.
  std::vector<Registers> Taken;
  /// By register: one more than the position at which it was last taken.
  std::array<size_t, FirstVirtual> LastTaken = {};
};

} // namespace

LocalRenamer::LocalRenamer(Block &B, const Liveness &Live,
                           const Convention &Calls)
    : Code(B.Code), Live(Live), Calls(Calls), Taken(Code.size()) {
  Registers Current;
  for (Reg X : Live.atEnd(B))
    Current.set(X);
  for (auto [I, Here] : zip_equal(reverse(Code), reverse(Taken))) {
    for (Reg X : Live.into(I.Target))
      Current.set(X);
    Here = Current;
    for (Reg X : I.Defs) {
      Here.set(X);
      Current[X] = I.mayKeepResults();
    }
    for (Operand O : I.Uses)
      if (O.isReg())
        Current.set(O.reg());
  }
}

/// Nothing if the value has no reader, or one that cannot be changed.
std::optional<size_t> LocalRenamer::lastReader(size_t Def) const {
  Reg X = Code[Def].Defs[0];
  std::optional<size_t> Last;
  for (size_t At = Def + 1; At != Code.size(); ++At) {
    const Instr &I = Code[At];
    bool Reads = is_contained(I.Uses, Operand::reg(X));
    bool Writes = is_contained(I.Defs, X);
    if ((Reads && I.endsBlock() && I.Op != Opcode::JumpIndirect) ||
        (Writes && I.mayKeepResults()) || binary_search(Live.into(I.Target), X))
      return std::nullopt;
    if (Reads)
      Last = At;
    if (Writes || !Taken[At][X])
      return Last;
  }
  return std::nullopt;
}

/// Takes the caller-saved register that has been idle for longest.
void LocalRenamer::rename(size_t Def, size_t Last) {
  Registers Busy;
  for (size_t At = Def; At != Last; ++At)
    Busy |= Taken[At];
  Reg Old = Code[Def].Defs[0], New = Old;
  for (Reg X = makeReg(fileOf(Old), 0); !Calls.isCalleeSaved(X); X += NumFiles)
    if (!Busy[X] && LastTaken[X] < LastTaken[New])
      New = X;
  Code[Def].Defs[0] = New;
  for (size_t At = Def; At != Last; ++At) {
    Taken[At].reset(Old).set(New);
    replace(Code[At + 1].Uses, Operand::reg(Old), Operand::reg(New));
  }
}

void LocalRenamer::run() {
  for (auto [At, I] : enumerate(Code)) {
    for (Operand O : I.Uses)
      if (O.isReg())
        LastTaken[O.reg()] = At + 1;
    if (I.results().size() == 1 && !I.mayKeepResults() && !I.Ordered &&
        LastTaken[I.Defs[0]])
      if (std::optional<size_t> Last = lastReader(At))
        rename(At, *Last);
    for (Reg X : concat<const Reg>(ArrayRef(I.Defs), Live.into(I.Target)))
      LastTaken[X] = At + 1;
  }
}

void rbc::machine::renameLocalValues(Routine &R, const Description &MD) {
  Liveness Live(R);
  Convention Calls(MD);
  for (Block &B : R.Blocks)
    if (!B.Interval && B.Frequency >= ColdFrequency)
      LocalRenamer(B, Live, Calls).run();
}
