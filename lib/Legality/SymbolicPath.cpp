#include "SymbolicPath.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace rbc;

/// Past these limits a term is taken for an input, an access is forgotten, and
/// no branch can be taken.
static constexpr unsigned MaxTermSize = 32, MaxLookBack = 200;
static constexpr uint64_t MaxSteps = 20'000'000;

Term *Term::object() {
  Term *T = this;
  while (T->is(Instruction::Add))
    T = T->Operands[0];
  return T;
}

SmallVector<Term *, 16> Term::parts() {
  SmallSetVector<Term *, 16> Parts;
  Parts.insert(this);
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    Parts.insert_range(make_filter_range(Parts[Next]->Operands, identity()));
  return Parts.takeVector();
}

Term *SymbolicPath::intern(Term T) {
  Term *&Known =
      Interned[{T.NoSignedWrap << 29 | T.NoUnsignedWrap << 28 | T.Kind << 24 |
                    T.Opcode << 8 | T.Bits,
                T.Operands[0], T.Operands[1], T.Operands[2],
                T.Symbol ? reinterpret_cast<uintptr_t>(T.Symbol) : T.Value}];
  return Known ? Known : Known = &Terms.emplace_back(std::move(T));
}

Term *SymbolicPath::number(unsigned Bits, uint64_t Value) {
  Term T;
  T.Kind = Term::Number;
  T.Bits = Bits;
  T.Value = Value & maskTrailingOnes<uint64_t>(Bits);
  return intern(T);
}

Term *SymbolicPath::address(GlobalValue *Symbol) {
  Term T;
  T.Kind = Term::Address;
  T.Symbol = Symbol;
  T.Value = (Terms.size() + 1) << 24;
  return intern(T);
}

Term *SymbolicPath::input(const ConstantRange &Range, GlobalValue *From) {
  Term *T = &Terms.emplace_back();
  T->Kind = Term::Input;
  T->Bits = Range.getBitWidth();
  T->Symbol = From;
  T->Varies = T->IsApproximate = true;
  T->Value = Range.getLower().getZExtValue();
  if (Range.isFullSet())
    T->Value = 1;
  else
    T->Conditions.push_back(compare(
        CmpInst::ICMP_ULT,
        operation(Instruction::Sub, T->Bits, T, number(T->Bits, T->Value)),
        number(T->Bits, (Range.getUpper() - Range.getLower()).getZExtValue())));
  return T;
}

Term *SymbolicPath::unknown(Term *A, Term *B, GlobalValue *From) {
  Term &T = Terms.emplace_back();
  T.Symbol = From;
  T.Varies = (A && A->Varies) || (B && B->Varies);
  T.IsApproximate = true;
  return &T;
}

Term *SymbolicPath::combine(Term::KindT Kind, unsigned Opcode, unsigned Bits,
                            Term *A, Term *B, Term *C) {
  Term T;
  T.Kind = Kind;
  T.Opcode = Opcode;
  T.Bits = Bits;
  bool IsNumber = true;
  for (auto [Slot, Part] : zip(T.Operands, std::array{A, B, C})) {
    if (!(Slot = Part))
      break;
    T.Size += Part->Size;
    if (Part->Kind == Term::Unknown)
      return C ? unknown() : unknown(A, B);
    T.Varies |= Part->Varies;
    T.IsApproximate |= Part->IsApproximate;
    IsNumber &= Part->Kind == Term::Number;
  }
  // No optimiser sees through so much arithmetic.
  if (T.Size > MaxTermSize)
    return T.Varies ? input(ConstantRange::getFull(Bits)) : unknown();
  if (IsNumber)
    return number(Bits, evaluate(T).getZExtValue());
  if (C && A->Kind == Term::Number)
    return A->Value ? B : C;
  if (T.is(Instruction::Add) && B->Kind == Term::Number) {
    if (B->Value == 0)
      return A;
    if (A->is(Instruction::Add) && A->Operands[1]->Kind == Term::Number)
      return operation(Opcode, Bits, A->Operands[0],
                       number(Bits, A->Operands[1]->Value + B->Value));
  }
  return intern(T);
}

Term *SymbolicPath::tableEntry(GlobalVariable &Table, Term *Address,
                               unsigned Bits) {
  Term *Entry =
      operation(Instruction::Load, Bits,
                operation(Instruction::Sub, 64, Address, address(&Table)));
  Entry->Symbol = &Table;
  return Entry;
}

Term *SymbolicPath::withoutWrap(Term *Op, bool Signed, bool Unsigned) {
  if (Op->Kind != Term::Operation || !Instruction::isBinaryOp(Op->Opcode))
    return Op;
  Term T = *Op;
  T.NoSignedWrap = Signed;
  T.NoUnsignedWrap = Unsigned;
  return intern(T);
}

APInt SymbolicPath::evaluate(const Term &T) {
  ++Steps;
  if (T.Kind != Term::Operation && T.Kind != Term::Compare)
    return APInt(T.Bits, T.Value);
  APInt A = evaluate(*T.Operands[0]);
  if (T.is(Instruction::Load)) {
    auto *Table = cast<GlobalVariable>(T.Symbol);
    auto *Entry = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        Table->getInitializer(), Type::getIntNTy(Table->getContext(), T.Bits),
        A, Table->getDataLayout()));
    IsPoison |= !Entry;
    return Entry ? Entry->getValue() : APInt(T.Bits, 0);
  }
  if (!T.Operands[1])
    return T.Opcode == Instruction::SExt ? A.sextOrTrunc(T.Bits)
                                         : A.zextOrTrunc(T.Bits);
  if (T.Operands[2])
    return evaluate(*T.Operands[A.isZero() ? 2 : 1]);
  APInt B = evaluate(*T.Operands[1]).zextOrTrunc(A.getBitWidth());
  if (T.Kind == Term::Compare)
    return APInt(1, ICmpInst::compare(A, B, CmpInst::Predicate(T.Opcode)));
  using Arithmetic = APInt (APInt::*)(const APInt &, bool &) const;
  auto Checked = [&](Arithmetic Signed, Arithmetic Unsigned) {
    bool SignedWraps, UnsignedWraps;
    std::ignore = (A.*Signed)(B, SignedWraps);
    APInt Result = (A.*Unsigned)(B, UnsignedWraps);
    IsPoison |=
        (T.NoSignedWrap && SignedWraps) || (T.NoUnsignedWrap && UnsignedWraps);
    return Result;
  };
  IsPoison |= Instruction::isShift(T.Opcode)
                  ? B.uge(T.Bits)
                  : Instruction::isIntDivRem(T.Opcode) && B.isZero();
  switch (T.Opcode) {
  case Instruction::Add:
    return Checked(&APInt::sadd_ov, &APInt::uadd_ov);
  case Instruction::Sub:
    return Checked(&APInt::ssub_ov, &APInt::usub_ov);
  case Instruction::Mul:
    return Checked(&APInt::smul_ov, &APInt::umul_ov);
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  case Instruction::Xor:
    return A ^ B;
  case Instruction::Shl:
    return Checked(&APInt::sshl_ov, &APInt::ushl_ov);
  case Instruction::LShr:
    return A.lshr(B);
  case Instruction::AShr:
    return A.ashr(B);
  case Instruction::UDiv:
    return B.isZero() ? B : A.udiv(B);
  case Instruction::SDiv:
    return B.isZero() ? B : A.sdiv(B);
  case Instruction::URem:
    return B.isZero() ? B : A.urem(B);
  default:
    return B.isZero() ? B : A.srem(B);
  }
}

bool SymbolicPath::holds(const Term &Condition) {
  IsPoison = false;
  return Steps < MaxSteps && evaluate(Condition).isOne() && !IsPoison;
}

bool SymbolicPath::dependsOn(Term &T, Term &Input) {
  if (T.Kind == Term::Unknown)
    return false;
  APInt Before = evaluate(T);
  Term *Differs = compare(CmpInst::ICMP_NE, &T,
                          number(Before.getBitWidth(), Before.getZExtValue()));
  return Differs->Kind != Term::Unknown &&
         solve(*Differs, Differs->parts(), &Input);
}

/// Moves one input to or beside a value that the condition mentions.
bool SymbolicPath::solve(const Term &Condition, ArrayRef<Term *> Parts,
                         const Term *Only, const Term *Except) {
  SmallSetVector<uint64_t, 32> Tries;
  Tries.insert_range(ArrayRef<uint64_t>({0, 1, ~0ULL, 1000}));
  for (Term *Part : Parts) {
    uint64_t Near = evaluate(*Part).getSExtValue();
    Tries.insert_range(ArrayRef({Near, Near + 1, Near - 1, -Near}));
  }
  for (Term *Input : Parts) {
    if (Input->Kind != Term::Input || (Only && Input != Only) ||
        Input == Except)
      continue;
    uint64_t Old = Input->Value;
    for (uint64_t Value : Tries) {
      Input->Value = Value & maskTrailingOnes<uint64_t>(Input->Bits);
      if (!holds(Condition))
        continue;
      SmallVector<Term *, 2> Broken;
      for (Term *Other : reverse(Input->Conditions))
        if (Broken.size() < 2 && !holds(*Other))
          Broken.push_back(Other);
      if (Broken.empty())
        return true;
      // Changing a second input may satisfy it, as with a counter and its
      // bound.
      if (Except || Broken.size() > 1)
        continue;
      SmallVector<Term *, 16> Others = Broken.front()->parts();
      erase_if(Others, [&](Term *T) {
        return T->Kind == Term::Input && T != Input && is_contained(Parts, T);
      });
      if (solve(*Broken.front(), Others, nullptr, Input))
        return true;
    }
    Input->Value = Old;
  }
  return false;
}

bool SymbolicPath::assume(Term *Condition) {
  if (Condition->Kind == Term::Unknown)
    return false;
  // One input at a time cannot settle a condition of several parts.
  Term *False = number(1, 0), *True = number(1, 1);
  bool IsNegated = false;
  Term *Core = Condition;
  for (; Core->Operands[1] == (Core->is(Instruction::Xor) ? True : False) &&
         (Core->is(Instruction::Xor) ||
          (Core->Kind == Term::Compare && Core->Opcode == CmpInst::ICMP_EQ));
       Core = Core->Operands[0])
    IsNegated = !IsNegated;
  auto [A, B, C] = Core->Operands;
  bool IsAnd = Core->is(Instruction::And) || (C && C == False);
  if (IsAnd || Core->is(Instruction::Or) || (C && B == True)) {
    if (C && !IsAnd)
      B = C;
    if (IsNegated)
      std::tie(A, B) = std::pair(negate(A), negate(B));
    if (IsAnd != IsNegated)
      return assume(A) && assume(B);
    // Neither half is then known to hold.
    return mayHold(A) || mayHold(B);
  }

  SmallVector<Term *, 16> Parts = Condition->parts();
  if (!holds(*Condition) && !solve(*Condition, Parts))
    return false;
  for (Term *Part : Parts)
    if (Part->Kind == Term::Input) {
      Part->Conditions.push_back(Condition);
      Constrained.push_back(Part);
    }
  return true;
}

void SymbolicPath::backtrack(Mark To) {
  Events.resize(To.first);
  for (; Constrained.size() > To.second; Constrained.pop_back())
    Constrained.back()->Conditions.pop_back();
}

SymbolicPath::Event SymbolicPath::access(Event::KindT Kind, Term *Address,
                                         uint64_t Bytes, Term *Value) {
  if (Address->is(Instruction::Add) &&
      Address->Operands[1]->Kind == Term::Number)
    return {Kind, Address->Operands[0], int64_t(Address->Operands[1]->Value),
            Bytes, Value};
  return {Kind, Address, 0, Bytes, Value};
}

Term *SymbolicPath::contents(const Event &Access, bool IsConstant) {
  Term *Object = Access.Base->object();
  if (Object->Kind != Term::Address && !Object->Varies)
    return unknown();
  for (const Event &E : reverse(ArrayRef(Events).take_back(MaxLookBack))) {
    if (IsConstant && E.Kind != Event::Load)
      continue;
    if (E.Kind == Event::Merge)
      return nullptr;
    if (E.Kind == Event::Escape || E.Kind == Event::OutsideCall) {
      if (E.Kind == Event::Escape
              ? E.Base == Object
              : !Object->isLocalObject() || Object->IsCaptured)
        return nullptr;
      continue;
    }
    if (E.Base->object() != Object ||
        (E.Base == Access.Base &&
         (E.Offset + int64_t(E.Bytes) <= Access.Offset ||
          Access.Offset + int64_t(Access.Bytes) <= E.Offset)))
      continue;
    if (E.Base == Access.Base && E.Offset == Access.Offset &&
        E.Bytes == Access.Bytes)
      return E.Value;
    // At indices that vary, the two need not meet.
    if (E.Base == Access.Base ||
        (E.Kind == Event::Store && Object->isLocalObject()))
      return E.Kind == Event::Load || Object->IsCaptured ? nullptr : unknown();
  }
  return Object->isLocalObject() ? unknown() : nullptr;
}

SmallVector<SymbolicPath::Event> SymbolicPath::pendingStores() {
  SmallVector<Event> Stores;
  for (const Event &E : reverse(ArrayRef(Events).take_back(MaxLookBack))) {
    if (E.Kind == Event::OutsideCall || E.Kind == Event::Merge)
      break;
    if (E.Kind == Event::Store && contents(E) == E.Value)
      Stores.push_back(E);
  }
  return Stores;
}
