// Runs the allocated code on symbols. A fact says that a place, which is a
// register or a slot, holds the current value of a register of the old code.
// A block starts with the facts that hold on all ways into it.

#include "rbc/Machine/Listing.h"
#include "rbc/Schedule/Checkers.h"
#include <set>

using namespace llvm;
using namespace rbc::machine;

namespace {

struct Fact {
  Reg Name;
  /// A physical register, or FirstVirtual plus the number of a slot.
  unsigned Place;
  /// A guarded instruction has overwritten it on these paths, and on no other.
  PathSet Lost = {NoBlock, 0};

  bool operator<(Fact Other) const {
    return std::tie(Name, Place) < std::tie(Other.Name, Other.Place);
  }
};
using Facts = std::vector<Fact>;

class AllocationChecker {
public:
  AllocationChecker(const Routine &Before, const Routine &After,
                    const Description &MD)
      : Before(Before), After(After), Calls(MD), Live(Before),
        Entry(Before.Blocks.size()) {}
  Error run();

private:
  Error walk(unsigned Number);
  bool isAllocatable(const Instr &I) const;
  void copyName(Reg To, Reg From);
  void copyPlace(const Instr &I);
  bool execute(const Instr &Old, const Instr &New);
  void flowTo(unsigned Number);

  const Routine &Before, &After;
  Convention Calls;
  /// Only keeps the lists short: to forget a fact proves nothing wrongly.
  Liveness Live;
  std::vector<std::optional<Facts>> Entry;
  std::set<unsigned> Work;
  Facts Known;
};

} // namespace

void AllocationChecker::flowTo(unsigned Number) {
  if (Number == NoBlock)
    return;
  Facts Kept;
  for (Fact F : Known)
    if (!F.Lost.Mask && binary_search(Live.into(Number), F.Name) &&
        (!Entry[Number] || binary_search(*Entry[Number], F)))
      Kept.push_back(F);
  if (Entry[Number] && Entry[Number]->size() == Kept.size())
    return;
  sort(Kept);
  Entry[Number] = std::move(Kept);
  Work.insert(Number);
}

void AllocationChecker::copyName(Reg To, Reg From) {
  if (To == From)
    return;
  erase_if(Known, [&](Fact F) { return F.Name == To; });
  for (size_t N = Known.size(); N--;)
    if (Known[N].Name == From)
      Known.push_back({To, Known[N].Place, Known[N].Lost});
}

/// \p I is a copy, or the load or store of a slot.
void AllocationChecker::copyPlace(const Instr &I) {
  auto PlaceOf = [](Operand O) {
    return O.isSlot() ? FirstVirtual + O.slot() : O.reg();
  };
  bool IsStore = I.Op == Opcode::Store;
  unsigned To = IsStore ? PlaceOf(I.Uses[0]) : I.Defs[0];
  unsigned From = PlaceOf(I.Uses[IsStore ? 2 : 0]);
  erase_if(Known, [&](Fact F) { return F.Place == To; });
  for (size_t N = Known.size(); N--;)
    if (Known[N].Place == From)
      Known.push_back({Known[N].Name, To, Known[N].Lost});
}

/// Returns false if an operand is not where \p New looks for it.
bool AllocationChecker::execute(const Instr &Old, const Instr &New) {
  auto Holds = [&](Reg Name, Reg Place, bool IsConditional) {
    return any_of(Known, [&](Fact F) {
      return F.Name == Name && F.Place == Place &&
             (!F.Lost.Mask ||
              (IsConditional && F.Lost.Hammock == Old.Paths.Hammock &&
               !(F.Lost.Mask & Old.Paths.Mask)));
    });
  };
  for (auto [Position, Name, Place] : enumerate(Old.Uses, New.Uses)) {
    if (Name != Place && !(Name.isReg() && isVirtual(Name.reg())))
      return false;
    if (Name.isReg() &&
        !Holds(Name.reg(), Place.reg(),
               Old.isGuarded() && Position < Old.operands().size()))
      return false;
  }
  if (Old.Merges && !Holds(Old.Defs[0], New.Defs[0], /*IsConditional=*/false))
    return false;
  if (Old.Op == Opcode::Call)
    erase_if(Known, [&](Fact F) {
      return !isVirtual(F.Place) && !Calls.isCalleeSaved(F.Place);
    });
  for (auto [Name, Place] : zip_equal(Old.Defs, New.Defs)) {
    Fact Made{Name, Place};
    erase_if(Known, [&](Fact F) {
      bool Survives = Old.mayKeepResults() &&
                      (!F.Lost.Mask || F.Lost.Hammock == Old.Paths.Hammock);
      return F.Name == Made.Name || (F.Place == Made.Place && !Survives);
    });
    for (Fact &F : Known)
      if (F.Place == Made.Place)
        F.Lost = {Old.Paths.Hammock, F.Lost.Mask | Old.Paths.Mask};
    Known.push_back(Made);
  }
  return true;
}

bool AllocationChecker::isAllocatable(const Instr &I) const {
  return all_of(I.Defs, [&](Reg X) {
    return indexOf(X) < Calls.numAllocatable(fileOf(X));
  });
}

Error AllocationChecker::walk(unsigned Number) {
  auto Fail = [&](const Instr &I, const Routine &In, const char *Why) {
    return createStringError("bad allocation in b" + Twine(Number) + ": '" +
                             toString(I, In) + "' " + Why);
  };
  Known = *Entry[Number];
  ArrayRef<Instr> Old = Before.Blocks[Number].Code;
  // A copy in the old code only makes a new name, whatever became of it.
  auto SkipCopies = [&](unsigned UpToId) {
    while (!Old.empty() && Old.front().Id <= UpToId && Old.front().isCopy()) {
      copyName(Old.front().Defs[0], Old.front().Uses[0].reg());
      Old = Old.drop_front();
    }
  };
  for (const Instr &I : After.Blocks[Number].Code) {
    if (!isAllocatable(I))
      return Fail(I, After, "writes a register that the machine lacks");
    SkipCopies(I.Id);
    if (Old.empty() || Old.front().Id > I.Id) {
      if (!I.isCopy() && !(I.isAccess() && I.Uses[0].isSlot()))
        return Fail(I, After, "is new, and no copy or spill");
      copyPlace(I);
      continue;
    }
    if (Old.front().Id != I.Id)
      break;
    if (!execute(Old.consume_front(), I))
      return Fail(I, After, "does not find its operand");
    flowTo(I.Target);
  }
  SkipCopies(UINT_MAX);
  if (!Old.empty())
    return Fail(Old.front(), Before, "was lost");
  for (const Block::Case &C : After.Blocks[Number].Cases)
    flowTo(C.Target);
  flowTo(After.Blocks[Number].Next);
  return Error::success();
}

Error AllocationChecker::run() {
  Known = {{ReturnAddress, ReturnAddress}};
  for (Operand O : Before.Parameters)
    if (O.isReg())
      Known.push_back({O.reg(), O.reg()});
  // Facts only get fewer, so an operand that is missing now stays missing.
  for (flowTo(0); !Work.empty();)
    if (Error E = walk(Work.extract(Work.begin()).value()))
      return E;
  return Error::success();
}

Error rbc::machine::checkAllocation(const Routine &Before, const Routine &After,
                                    const Description &MD) {
  return AllocationChecker(Before, After, MD).run();
}
