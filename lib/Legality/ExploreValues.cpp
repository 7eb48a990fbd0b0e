// Turns instructions into terms.

#include "Explorer.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace rbc;

/// How many steps a loaded value is followed on its way to a use.
static constexpr unsigned MaxUseDepth = 6;

Term *Explorer::inputFor(Value &V, GlobalValue *From) {
  std::optional<unsigned> Bits = bitsOf(V.getType());
  if (!Bits)
    return Path.unknown(Path.input(ConstantRange::getFull(1)), nullptr, From);
  if (V.getType()->isIntegerTy()) {
    ConstantRange Range = computeConstantRange(&V, /*ForSigned=*/false);
    return Range.isEmptySet() ? Path.unknown() : Path.input(Range, From);
  }
  // No offset wraps an address around.
  return Path.input({APInt(64, isKnownNonZero(&V, DL)), APInt(64, 1ULL << 47)},
                    From);
}

Term *Explorer::outsideInput(Value &V, bool IsOpaque, GlobalValue *From) {
  Term *T = inputFor(V, From);
  T->IsApproximate = !IsOpaque;
  return T;
}

Term *Explorer::termOf(Value *V) {
  if (auto *Global = dyn_cast<GlobalValue>(V))
    return Global->hasExternalWeakLinkage() ? inputFor(*V)
                                            : Path.address(Global);
  if (auto *Number = dyn_cast<ConstantInt>(V); Number && bitsOf(V->getType()))
    return Path.number(Number->getBitWidth(), Number->getZExtValue());
  if (isa<ConstantPointerNull>(V))
    return Path.number(64, 0);
  if (isa<ConstantExpr>(V))
    return compute(*cast<Operator>(V));
  Term *Known = Values.lookup(V);
  return Known ? Known : Path.unknown();
}

/// For floating point, vectors and aggregates. A number that comes out of
/// inputs of such types is taken for an input too.
Term *Explorer::approximate(User &Op) {
  Term *Varying = nullptr;
  for (Value *Operand : Op.operand_values())
    if (Term *T = termOf(Operand); T->Varies && !bitsOf(Operand->getType()))
      Varying = T;
  if (!Varying)
    return Path.unknown();
  if (isa<FCmpInst>(Op) && Op.getOperand(0) == Op.getOperand(1))
    return Path.unknown();
  return inputFor(Op, Varying->Symbol);
}

Term *Explorer::compute(Operator &Op) {
  auto Operand = [&](unsigned Index) {
    return Index < Op.getNumOperands() ? termOf(Op.getOperand(Index)) : nullptr;
  };
  std::optional<unsigned> Bits = bitsOf(Op.getType());
  unsigned Opcode = Op.getOpcode();
  // The optimiser knows that such a number is finite.
  if (isa<SIToFPInst, UIToFPInst>(Op))
    return Path.unknown();
  if (!Bits || !Op.getNumOperands() || !bitsOf(Op.getOperand(0)->getType()))
    return approximate(Op);

  if (auto *Element = dyn_cast<GEPOperator>(&Op)) {
    unsigned Width = DL.getIndexTypeSizeInBits(Op.getType());
    SmallMapVector<Value *, APInt, 4> Indices;
    APInt Offset(Width, 0);
    if (Width > 64 || !Element->collectOffset(DL, Width, Indices, Offset))
      return Path.unknown();
    Term *Sum = Operand(0);
    for (auto &[Index, Scale] : Indices)
      Sum = Path.operation(
          Instruction::Add, 64, Sum,
          Path.operation(Instruction::Mul, 64,
                         Path.operation(Instruction::SExt, 64, termOf(Index)),
                         Path.number(64, Scale.getSExtValue())));
    return Path.operation(Instruction::Add, 64, Sum,
                          Path.number(64, Offset.getSExtValue()));
  }
  if (auto *Test = dyn_cast<ICmpInst>(&Op)) {
    // Outside code cannot come by the address of a local that it was not given.
    for (unsigned Side : {0, 1})
      if (Operand(Side)->isLocalObject() && !Operand(Side)->IsCaptured &&
          Operand(1 - Side)->Kind == Term::Input &&
          !isa<PHINode>(Test->getOperand(1 - Side)))
        return Path.unknown();
    return Path.compare(Test->getPredicate(), Operand(0), Operand(1));
  }
  if (Opcode == Instruction::Freeze ||
      (Instruction::isCast(Opcode) && Operand(0)->Bits == *Bits))
    return Operand(0);
  if (auto *Sum = dyn_cast<OverflowingBinaryOperator>(&Op);
      Sum && Instruction::isBinaryOp(Opcode))
    return Path.withoutWrap(
        Path.operation(Opcode, *Bits, Operand(0), Operand(1)),
        Sum->hasNoSignedWrap(), Sum->hasNoUnsignedWrap());
  if (Instruction::isCast(Opcode) || Instruction::isBinaryOp(Opcode) ||
      Opcode == Instruction::Select)
    return Path.operation(Opcode, *Bits, Operand(0), Operand(1), Operand(2));
  return approximate(Op);
}

bool Explorer::reallyVaries(Term *Address) {
  return any_of(Address->parts(), [&](Term *Part) {
    return Part->Kind == Term::Input && Path.dependsOn(*Address, *Part);
  });
}

/// Whether \p V leads to a call, a store or a branch by steps that keep its
/// value.
static bool isPlainlyUsed(const Value &V, unsigned Depth = 0) {
  auto IsAssumed = [](const User *U) {
    return any_of(U->users(), IsaPred<AssumeInst>);
  };
  if (Depth > MaxUseDepth || any_of(V.users(), IsAssumed))
    return false;
  return any_of(V.uses(), [&](const Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *Store = dyn_cast<StoreInst>(I))
      return !isa<AllocaInst>(
                 getUnderlyingObject(Store->getPointerOperand())) &&
             U.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (auto *Call = dyn_cast<CallBase>(I))
      return !isa<IntrinsicInst>(Call) && Call->mayWriteToMemory() &&
             (!Call->getCalledFunction() ||
              Call->getCalledFunction()->isDeclaration());
    if (isa<BranchInst, SwitchInst>(I))
      return true;
    bool Keeps =
        isa<LoadInst, GetElementPtrInst, SExtInst, ZExtInst, ICmpInst>(I) ||
        I->getOpcode() == Instruction::Add ||
        (isa<SelectInst>(I) && I->getType()->isIntegerTy(1) &&
         U.getOperandNo() == 0);
    return Keeps && isPlainlyUsed(*I, Depth + 1);
  });
}

Term *Explorer::load(LoadInst &Load) {
  Term *Address = termOf(Load.getPointerOperand()), *Object = Address->object();
  auto *Global = Object->Kind == Term::Address
                     ? dyn_cast_or_null<GlobalVariable>(Object->Symbol)
                     : nullptr;
  if (!Load.isUnordered()) {
    markLive(Address);
    return outsideInput(Load, Load.isVolatile());
  }
  if (Global && Global->isConstant() && Global->hasInitializer()) {
    if (!reallyVaries(Address))
      return Path.unknown();
    // A table that is indexed by an input stays whole.
    if (!Load.getType()->isIntegerTy() || !bitsOf(Load.getType()))
      return inputFor(Load, Global);
    return Path.tableEntry(*Global, Address, *bitsOf(Load.getType()));
  }

  if (Global && Unproven.contains(Global) && isPlainlyUsed(Load))
    markLive(*Global);
  Event Access = SymbolicPath::access(
      Event::Load, Address,
      DL.getTypeStoreSize(Load.getType()).getKnownMinValue());
  Access.Value = Path.contents(Access, Global && Global->isConstant());
  if (!Access.Value) {
    // Its value can be observed only through its address.
    GlobalValue *From = Object->Symbol;
    for (Term *Part : Address->parts())
      if (Part->Kind == Term::Input && Unproven.contains(Part->Symbol) &&
          !Unproven.contains(From))
        From = Part->Symbol;
    // The optimiser sees all that writes to the module's own objects.
    Access.Value = outsideInput(
        Load,
        !Address->IsApproximate && !Object->isLocalObject() &&
            !(Global && (Global->hasLocalLinkage() || Global->isConstant())),
        From);
  }
  if (Access.Value->Kind != Term::Unknown &&
      Access.Value->Bits != bitsOf(Load.getType()))
    return Path.unknown(Access.Value);
  Path.record(Access);
  return Access.Value;
}

/// The optimiser takes a pointer that is used not to be null.
bool Explorer::assumeValid(Value *Pointer) {
  Term *Object = termOf(Pointer)->object();
  return Object->Kind == Term::Unknown || Object->Kind == Term::Address ||
         Path.assume(
             Path.compare(CmpInst::ICMP_NE, Object, Path.number(64, 0)));
}
