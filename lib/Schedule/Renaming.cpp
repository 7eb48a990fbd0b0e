#include "Renaming.h"
#include "Layout.h"

using namespace llvm;
using namespace rbc::machine;

std::vector<PhysicalRegisters>
rbc::machine::takenRegisters(const Block &B, const Liveness &Live) {
  std::vector<PhysicalRegisters> Taken(B.Code.size());
  // A guarded write holds its register back to the start of the block, or to
  // the write before it, even if the old value is not wanted.
  PhysicalRegisters Current, Held;
  Live.walkBackward(
      B, [&](Reg X, bool IsLive) { Current[X] = IsLive; },
      [&](const Instr &I) {
        PhysicalRegisters &Here = Taken[&I - B.Code.data()] = Current | Held;
        for (Reg X : I.Defs) {
          Here.set(X);
          Held[X] = I.mayKeepResults();
        }
      });
  return Taken;
}

namespace {

/// Renames the values that are born and die in one block.
class LocalRenamer {
public:
  LocalRenamer(Block &B, const Liveness &Live, const Description &MD)
      : Code(B.Code), Live(Live), Calls(MD), Taken(takenRegisters(B, Live)) {}
  void run();

private:
  std::optional<size_t> lastReader(size_t Def) const;
  void rename(size_t Def, size_t Last);

  std::vector<Instr> &Code;
  const Liveness &Live;
  Convention Calls;
  std::vector<PhysicalRegisters> Taken;
  /// By register: one more than the position at which it was last taken.
  std::array<size_t, FirstVirtual> LastTaken = {};
};

} // namespace

/// Nothing if the value has no reader, or one that cannot be changed.
std::optional<size_t> LocalRenamer::lastReader(size_t Def) const {
  Reg X = Code[Def].Defs[0];
  std::optional<size_t> Last;
  for (size_t At = Def + 1; At != Code.size(); ++At) {
    const Instr &I = Code[At];
    bool Reads = is_contained(I.Uses, Operand::reg(X));
    bool Writes = is_contained(I.Defs, X);
    if ((Reads && I.hasFixedOperands()) || (Writes && I.mayKeepResults()) ||
        binary_search(Live.into(I.Target), X))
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
  PhysicalRegisters Busy;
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

void rbc::machine::renameLocalValues(Block &B, const Liveness &Live,
                                     const Description &MD) {
  if (!B.Interval && B.Frequency >= ColdFrequency)
    LocalRenamer(B, Live, MD).run();
}
