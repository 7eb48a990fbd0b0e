// Lowers phis, branches and switches.
//
// A phi gets a second register, its input. Each predecessor copies to the
// input, and the phi's block copies from it. Nothing else reads the input, so
// copies may come in any order, and before a branch that is then not taken.

#include "Lowering.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace rbc::machine;

/// A table needs this many cases, which fill this share of its entries.
static constexpr unsigned MinTableCases = 4, MaxEntriesPerCase = 10;
/// The most branches that one condition becomes.
static constexpr size_t MaxBranchesPerCondition = 4;
/// A condition is split for a side that is no likelier than this.
static constexpr double MaxProbabilityToSplit = 0.7;

static double share(double Piece, double Whole) {
  return Whole > 0 ? std::min(1.0, Piece / Whole) : 0;
}

static double probabilityOf(ArrayRef<SwitchCase> Cases) {
  return sum_of(
      map_range(Cases, [](const SwitchCase &C) { return C.Probability; }));
}

const Operands &Lowering::inputsOf(const PHINode &Phi) {
  auto [Entry, IsNew] = PhiInputs.try_emplace(&Phi);
  if (IsNew) {
    Entry->second = newRegisters(Phi.getType());
    define(Phi, newRegisters(Phi.getType()));
  }
  return Entry->second;
}

static bool needsCopies(const BasicBlock &BB) {
  return isa<PHINode>(BB.front()) && !BB.getUniquePredecessor();
}

void Lowering::visitPHINode(PHINode &Phi) {
  if (!needsCopies(*Phi.getParent()))
    return define(Phi, operandsOf(Phi.getIncomingValue(0)));
  Operands Inputs = inputsOf(Phi);
  for (auto [To, From] : zip_equal(operandsOf(&Phi), Inputs))
    emit(Instr::move(To.reg(), From));
}

void Lowering::emitPhiCopies(const BasicBlock &To) {
  if (!needsCopies(To))
    return;
  for (const PHINode &Phi : To.phis()) {
    Operands Inputs = inputsOf(Phi);
    for (auto [Input, Own, From] :
         zip(Inputs, operandsOf(&Phi),
             operandsOf(Phi.getIncomingValueForBlock(CurrentSource))))
      emit(Instr::move(Input.reg(), From)).CopyDestination = Own.reg();
  }
}

void Lowering::goTo(const BasicBlock &To) {
  emitPhiCopies(To);
  R.Blocks[Current].Next = BlockOf[To.getNumber()];
}

/// The block to branch to for \p To: one that feeds its phis, if it has any.
unsigned Lowering::edgeTo(const BasicBlock &To, double Frequency) {
  if (!needsCopies(To))
    return BlockOf[To.getNumber()];
  unsigned From = std::exchange(Current, newBlock(Frequency));
  goTo(To);
  return std::exchange(Current, From);
}

Instr Lowering::comparison(Opcode Op, CmpInst::Predicate Predicate, Operand A,
                           Operand B, unsigned Width) {
  B = legal(B, Width);
  A = B.isReg() ? legal(A, Width) : inRegister(A);
  Instr I(Op, {}, {A, B});
  I.Predicate = Predicate;
  I.Width = Width;
  return I;
}

Instr Lowering::branchIf(const Value *Condition) {
  if (auto *Compare = dyn_cast<ICmpInst>(Condition))
    if (unsigned Width = scalarWidth(Compare->getOperand(0)->getType()))
      return comparison(Opcode::Branch, Compare->getPredicate(),
                        operandOf(Compare->getOperand(0)),
                        operandOf(Compare->getOperand(1)), Width);
  return comparison(Opcode::Branch, CmpInst::ICMP_NE, operandOf(Condition), {},
                    64);
}

void Lowering::sideExit(Instr Branch, unsigned Target, double Probability) {
  Branch.Target = Target;
  Branch.Probability = Probability;
  emit(std::move(Branch));
  continueInNewBlock(frequency() * (1 - Probability));
}

void Lowering::sideExit(Instr Branch, const BasicBlock &To,
                        double Probability) {
  sideExit(std::move(Branch), edgeTo(To, frequency() * Probability),
           Probability);
}

/// The tests of which any one can make \p Condition equal to \p Outcome.
static SmallVector<const Value *, 4> splitCondition(const Value *Condition,
                                                    bool Outcome) {
  using namespace PatternMatch;
  SmallVector<const Value *, 4> Tests = {Condition};
  for (size_t Next = 0;
       Next != Tests.size() && Tests.size() != MaxBranchesPerCondition;) {
    const Value *Test = Tests[Next], *A, *B;
    if (Test->hasOneUse() &&
        (Outcome ? match(Test, m_LogicalOr(m_Value(A), m_Value(B)))
                 : match(Test, m_LogicalAnd(m_Value(A), m_Value(B))))) {
      Tests[Next] = A;
      Tests.insert(Tests.begin() + Next + 1, B);
    } else {
      ++Next;
    }
  }
  return Tests;
}

void Lowering::visitBranchInst(BranchInst &I) {
  if (I.isUnconditional() || I.getSuccessor(0) == I.getSuccessor(1))
    return goTo(*I.getSuccessor(0));
  unsigned Rare = Freq.probability(*CurrentSource, 0) > 0.5;
  // Where neither side is really rare, take the one that allows a split.
  if (Freq.probability(*CurrentSource, !Rare) <= MaxProbabilityToSplit &&
      splitCondition(I.getCondition(), Rare).size() > 1)
    Rare = !Rare;
  double Probability = Freq.probability(*CurrentSource, Rare);
  unsigned Targets[2];
  Targets[Rare] = edgeTo(*I.getSuccessor(Rare), frequency() * Probability);

  // Branches compare for themselves, so several are quicker than their `and`.
  SmallVector<const Value *, 4> Tests = splitCondition(I.getCondition(), !Rare);
  if (Tests.size() > 1)
    Probability = 1 - std::pow(1 - Probability, 1.0 / Tests.size());
  for (const Value *Test : drop_end(Tests)) {
    Instr Exit = branchIf(Test);
    if (Rare)
      Exit.Predicate = CmpInst::getInversePredicate(Exit.Predicate);
    sideExit(std::move(Exit), Targets[Rare], Probability);
  }

  // On a likely edge, copies before the branch save a jump after it.
  const BasicBlock &Usual = *I.getSuccessor(!Rare);
  if (Probability < 0.5)
    emitPhiCopies(Usual);
  Targets[!Rare] = Probability < 0.5
                       ? BlockOf[Usual.getNumber()]
                       : edgeTo(Usual, frequency() * (1 - Probability));
  Instr &Branch = emit(branchIf(Tests.back()));
  Branch.Target = Targets[0];
  Branch.Probability = Rare ? 1 - Probability : Probability;
  R.Blocks[Current].Next = Targets[1];
}

void Lowering::jumpThroughTable(const SwitchInst &I, ArrayRef<SwitchCase> Cases,
                                double DefaultProbability) {
  uint64_t Lowest = Cases.front().Value, Last = Cases.back().Value - Lowest;
  Operand Index = operandOf(I.getCondition());
  if (Lowest)
    Index = binary(Instruction::Sub, Index, Operand::immediate(Lowest));
  if (!I.defaultDestUnreachable())
    sideExit(
        comparison(Opcode::Branch, CmpInst::ICMP_UGT, Index,
                   Operand::immediate(Last), 64),
        *I.getDefaultDest(),
        share(DefaultProbability, DefaultProbability + probabilityOf(Cases)));

  // A label is a position in this map.
  MapVector<const BasicBlock *, double> Targets;
  Targets[I.getDefaultDest()] = 0;
  std::vector<uint32_t> Entries(Last + 1, 0);
  for (const SwitchCase &C : Cases) {
    Targets[C.To] += C.Probability;
    Entries[C.Value - Lowest] = Targets.find(C.To) - Targets.begin();
  }
  Operand Table =
      Operand::symbol(ConstantDataArray::get(F.getContext(), Entries));
  Address Entry = MD.Scaled ? Address{Table, inRegister(Index), 2}
                            : Address{addScaled(Table, Index, 4)};
  Operand Label = Operand::reg(R.newReg(IntegerFile));
  access(Opcode::Load, Entry, {IntegerFile, 32, 0}, Label);
  emit({Opcode::JumpIndirect, {}, Label});
  double Total = probabilityOf(Cases);
  for (auto [Position, Target] : enumerate(Targets)) {
    unsigned To =
        edgeTo(*Target.first, frequency() * share(Target.second, Total));
    R.Blocks[Current].Cases.push_back({Position, To});
  }
}

/// Searches the sorted \p Cases by halves, down to a table or a few tests.
void Lowering::searchCases(const SwitchInst &I, ArrayRef<SwitchCase> Cases,
                           double DefaultProbability) {
  Operand Key = operandOf(I.getCondition());
  unsigned Width = scalarWidth(I.getCondition()->getType());
  double Total = DefaultProbability + probabilityOf(Cases);
  auto Test = [&](CmpInst::Predicate Predicate, const SwitchCase &C) {
    return comparison(Opcode::Branch, Predicate, Key,
                      Operand::immediate(C.Value), Width);
  };
  if (Cases.size() < MinTableCases) {
    SmallVector<SwitchCase> Likeliest(Cases);
    stable_sort(Likeliest,
                [](auto &A, auto &B) { return A.Probability > B.Probability; });
    for (const SwitchCase &C : Likeliest) {
      sideExit(Test(CmpInst::ICMP_EQ, C), *C.To, share(C.Probability, Total));
      Total -= C.Probability;
    }
    return goTo(*I.getDefaultDest());
  }
  if ((Cases.back().Value - Cases.front().Value) / MaxEntriesPerCase <
      Cases.size())
    return jumpThroughTable(I, Cases, DefaultProbability);

  ArrayRef<SwitchCase> High = Cases.drop_front(Cases.size() / 2);
  double HighShare = share(probabilityOf(High) + DefaultProbability / 2, Total);
  unsigned HighBlock = newBlock(frequency() * HighShare);
  sideExit(Test(CmpInst::ICMP_UGE, High.front()), HighBlock, HighShare);
  searchCases(I, Cases.drop_back(High.size()), DefaultProbability / 2);
  Current = HighBlock;
  searchCases(I, High, DefaultProbability / 2);
}

void Lowering::visitSwitchInst(SwitchInst &I) {
  unsigned Width = scalarWidth(I.getCondition()->getType());
  if (!Width)
    return refuse("a switch on more than 64 bits");
  std::vector<SwitchCase> Cases;
  for (auto Case : I.cases())
    Cases.push_back(
        {Case.getCaseValue()->getZExtValue(), Case.getCaseSuccessor(),
         Freq.probability(*CurrentSource, Case.getSuccessorIndex())});
  sort(Cases, [](auto &A, auto &B) { return A.Value < B.Value; });

  // A case that is taken more often than not gets a test of its own.
  auto Usual = find_if(Cases, [](auto &C) { return C.Probability > 0.5; });
  if (Usual != Cases.end()) {
    sideExit(comparison(Opcode::Branch, CmpInst::ICMP_EQ,
                        operandOf(I.getCondition()),
                        Operand::immediate(Usual->Value), Width),
             *Usual->To, Usual->Probability);
    Cases.erase(Usual);
  }
  searchCases(I, Cases, Freq.probability(*CurrentSource, 0));
}

void Lowering::visitIndirectBrInst(IndirectBrInst &I) {
  if (!I.getNumSuccessors())
    return void(emit({Opcode::Trap, {}, {}}));
  emit({Opcode::JumpIndirect, {}, inRegister(operandOf(I.getAddress()))});
  SmallPtrSet<const BasicBlock *, 16> Seen;
  for (unsigned Side = 0; Side != I.getNumSuccessors(); ++Side) {
    const BasicBlock &To = *I.getSuccessor(Side);
    if (!Seen.insert(&To).second)
      continue;
    unsigned Target = edgeTo(To, Freq.edge(*CurrentSource, Side));
    // A successor whose address is not taken gets a label that nothing has.
    uint64_t Label = BlockLabels.lookup_or(&To, BlockLabels.size() + 1 + Side);
    R.Blocks[Current].Cases.push_back({Label, Target});
  }
}

void Lowering::visitUnreachableInst(UnreachableInst &) {
  emit({Opcode::Trap, {}, {}});
}
