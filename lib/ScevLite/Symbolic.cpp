// Translates SSA values to expressions in which header phis are opaque.
//
// No-wrap flags belong to an instruction and not to the number that it
// computes, so they are used here, by reading the instruction as an integer,
// and are never stored: sext(a +nsw b) becomes sext(a) + sext(b).

#include "rbc/ScevLite/ScevLite.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// Coefficients of at most this many bits add up without wrapping.
static constexpr unsigned MaxIntegerMagnitude = 54;

bool ScevLite::isAnalyzable(Type *Ty) const {
  if (Ty->isIntegerTy())
    return Ty->getIntegerBitWidth() <= Algebra::MaxWidth;
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == 0 &&
         DL.getPointerSizeInBits() == DL.getIndexSizeInBits(0) &&
         DL.getPointerSizeInBits() <= Algebra::MaxWidth;
}

unsigned ScevLite::widthOf(const Value *V) const {
  Type *Ty = V->getType();
  return Ty->isIntegerTy() ? Ty->getIntegerBitWidth()
                           : DL.getPointerSizeInBits();
}

const Loop *ScevLite::loopOf(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  return I ? LI.getLoopFor(I->getParent()) : nullptr;
}

const Expr *ScevLite::opaque(Value *V) {
  return Exprs.opaque(V, widthOf(V), loopOf(V));
}

const Expr *ScevLite::read(const Expr *E, Reading As) {
  return As == Reading::Wrapping
             ? E
             : Exprs.extend(E, Algebra::MaxWidth, As == Reading::Signed);
}

/// Whether the constant \p Address, which is \p Base + \p Offset, does not
/// wrap. Clang folds addresses without `inbounds`, so the object's size may
/// tell.
static bool staysInObject(const Value &Address, const Value &Base,
                          const APInt &Offset, const DataLayout &DL) {
  bool CanBeNull, CanBeFreed;
  return Address.stripInBoundsConstantOffsets() == &Base ||
         Offset.ule(
             Base.getPointerDereferenceableBytes(DL, CanBeNull, CanBeFreed));
}

const Expr *ScevLite::symbolic(Value *V, Reading As) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return read(Exprs.constant(C->getBitWidth(), C->getZExtValue()), As);
  if (isa<ConstantPointerNull>(V))
    return read(Exprs.constant(widthOf(V), 0), As);
  if (isa<GEPOperator>(V) && isa<Constant>(V)) {
    APInt Offset(widthOf(V), 0);
    Value *Base = V->stripAndAccumulateConstantOffsets(
        DL, Offset, /*AllowNonInbounds=*/true);
    if (Base->getType() == V->getType())
      return As == Reading::Unsigned && staysInObject(*V, *Base, Offset, DL)
                 ? Exprs.add(read(opaque(Base), As), Offset.getSExtValue())
                 : read(Exprs.add(opaque(Base), Offset.getSExtValue()), As);
  }
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Nesting >= MaxNesting || isa<LoadInst>(I))
    return read(opaque(V), As);

  // Only unreachable and irreducible code comes back to find null here.
  if (auto [Known, IsNew] = Symbolic.try_emplace({V, As}); !IsNew)
    return Known->second ? Known->second : read(opaque(V), As);
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  const Expr *E =
      As == Reading::Wrapping ? translate(*I) : translateInteger(*I, As);
  if (!E || E->Size > MaxSize)
    E = As == Reading::Wrapping ? opaque(V) : read(symbolic(V), As);
  return Symbolic[{V, As}] = E;
}

const Expr *ScevLite::symbolicAt(Value *V, const Loop *UseLoop, Reading As) {
  const Expr *E = symbolic(V, As);
  if (!E->Scope || E->Scope->contains(UseLoop))
    return E;

  // V dominates its use, so it ran in the last iteration of each ended loop.
  for (E = symbolic(V); E && E->Scope && !E->Scope->contains(UseLoop);) {
    const Loop &Ended = *E->Scope;
    const Expr *Count = solvedCount(Ended).Exact;
    E = solve(E, Ended);
    if (E->variesIn(Ended))
      E = Count ? Exprs.atIteration(E, Ended, Count) : nullptr;
    if (E && E->Size > MaxSize)
      E = nullptr;
  }
  if (!E) {
    const Loop *Common = loopOf(V);
    while (Common && !Common->contains(UseLoop))
      Common = Common->getParentLoop();
    E = Exprs.opaque(V, widthOf(V), Common);
  }
  return read(E, As);
}

/// The one expression that \p Phi has on all edges to \p Follow, or null.
const Expr *ScevLite::meet(PHINode &Phi, Reading As,
                           function_ref<bool(const BasicBlock *)> Follow) {
  const Loop *L = LI.getLoopFor(Phi.getParent());
  const Expr *Common = nullptr;
  for (auto [Incoming, From] : zip_equal(Phi.incoming_values(), Phi.blocks())) {
    if (!Follow(From))
      continue;
    const Expr *E = symbolicAt(Incoming, L, As);
    if (Common && E != Common)
      return nullptr;
    Common = E;
  }
  return Common;
}

const Expr *ScevLite::translateAddress(GetElementPtrInst &GEP, Reading As) {
  const Loop *L = loopOf(&GEP);
  bool Wraps = As == Reading::Wrapping;
  const Expr *Address = symbolicAt(GEP.getPointerOperand(), L, As);
  for (auto It = gep_type_begin(GEP), End = gep_type_end(GEP); It != End;
       ++It) {
    Value *Index = It.getOperand();
    if (It.getIndexedType()->isScalableTy() || !isAnalyzable(Index->getType()))
      return nullptr;
    if (StructType *Struct = It.getStructTypeOrNull()) {
      unsigned Field = cast<ConstantInt>(Index)->getZExtValue();
      Address = Exprs.add(Address,
                          DL.getStructLayout(Struct)->getElementOffset(Field));
      continue;
    }
    uint64_t Stride = It.getSequentialElementStride(DL);
    const Expr *Steps = symbolicAt(
        Index, L,
        Wraps && widthOf(Index) >= Address->Width ? As : Reading::Signed);
    if (!Wraps && std::max<unsigned>(Steps->Magnitude + bit_width(Stride),
                                     Address->Magnitude) > MaxIntegerMagnitude)
      return nullptr;
    Address =
        Exprs.addScaled(Address, Exprs.truncate(Steps, Address->Width), Stride);
  }
  return Address;
}

static Operation minMaxFor(CmpInst::Predicate Predicate) {
  bool Greater = ICmpInst::isGT(Predicate) || ICmpInst::isGE(Predicate);
  if (CmpInst::isSigned(Predicate))
    return Greater ? Operation::SMax : Operation::SMin;
  return Greater ? Operation::UMax : Operation::UMin;
}

const Expr *ScevLite::translateSelect(SelectInst &Select) {
  const Loop *L = loopOf(&Select);
  const Expr *True = symbolicAt(Select.getTrueValue(), L);
  const Expr *False = symbolicAt(Select.getFalseValue(), L);
  if (True == False)
    return True;
  auto *Cmp = dyn_cast<ICmpInst>(Select.getCondition());
  if (!Cmp || Cmp->isEquality() || !Select.getType()->isIntegerTy() ||
      Cmp->getOperand(0)->getType() != Select.getType())
    return nullptr;
  const Expr *A = symbolicAt(Cmp->getOperand(0), L);
  const Expr *B = symbolicAt(Cmp->getOperand(1), L);
  if (A == True && B == False)
    return Exprs.binary(minMaxFor(Cmp->getPredicate()), A, B);
  if (A == False && B == True)
    return Exprs.binary(minMaxFor(Cmp->getInversePredicate()), A, B);
  return nullptr;
}

const Expr *ScevLite::translate(Instruction &I) {
  const Loop *L = loopOf(&I);
  unsigned Width = widthOf(&I);
  auto Operand = [&](unsigned N) { return symbolicAt(I.getOperand(N), L); };
  auto Apply = [&](Operation Op) {
    const Expr *First = Operand(0);
    return Exprs.binary(Op, First, Operand(1));
  };
  auto Shift = [&](Operation Op) {
    const Expr *First = Operand(0), *Amount = Operand(1);
    return Exprs.binary(
        Op, First,
        Exprs.binary(Operation::Pow, Exprs.constant(Width, 2), Amount));
  };

  switch (I.getOpcode()) {
  case Instruction::Add:
    return Apply(Operation::Add);
  case Instruction::Sub: {
    const Expr *First = Operand(0);
    return Exprs.subtract(First, Operand(1));
  }
  case Instruction::Mul:
    return Apply(Operation::Mul);
  case Instruction::UDiv:
    return Apply(Operation::UDiv);
  case Instruction::SDiv:
    return Apply(Operation::SDiv);
  case Instruction::URem:
    return Apply(Operation::URem);
  case Instruction::SRem:
    return Apply(Operation::SRem);
  case Instruction::Shl:
    return Shift(Operation::Mul);
  case Instruction::LShr:
    return Shift(Operation::UDiv);
  case Instruction::AShr:
    return Apply(Operation::AShr);
  case Instruction::And:
    return Apply(Operation::And);
  case Instruction::Or:
    return Apply(cast<PossiblyDisjointInst>(I).isDisjoint() ? Operation::Add
                                                            : Operation::Or);
  case Instruction::Xor:
    return Apply(Operation::Xor);
  case Instruction::ZExt:
  case Instruction::SExt:
    return Exprs.truncate(
        symbolic(&I, isa<SExtInst>(I) ? Reading::Signed : Reading::Unsigned),
        Width);
  case Instruction::Trunc:
  case Instruction::PtrToInt:
    return isAnalyzable(I.getOperand(0)->getType())
               ? Exprs.resize(Operand(0), Width)
               : nullptr;
  case Instruction::GetElementPtr:
    return translateAddress(cast<GetElementPtrInst>(I), Reading::Wrapping);
  case Instruction::Select:
    return translateSelect(cast<SelectInst>(I));
  case Instruction::PHI:
    if (L && L->getHeader() == I.getParent())
      return nullptr;
    return meet(cast<PHINode>(I), Reading::Wrapping,
                [](const BasicBlock *) { return true; });
  default:
    if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I))
      return Apply(minMaxFor(MinMax->getPredicate()));
    return nullptr;
  }
}

/// Whether the add, sub, mul or shl \p Op gives the exact integer result.
bool ScevLite::cannotWrap(BinaryOperator &Op, bool Signed) {
  if (Signed ? Op.hasNoSignedWrap() : Op.hasNoUnsignedWrap())
    return true;
  const BasicBlock &BB = *Op.getParent();
  ConstantRange A = Ranges.getAt(Op.getOperand(0), BB);
  ConstantRange B = Ranges.getAt(Op.getOperand(1), BB);
  if (Op.hasNoSignedWrap() && Op.getOpcode() != Instruction::Sub &&
      A.isAllNonNegative() && B.isAllNonNegative())
    return true;
  return ConstantRange::makeGuaranteedNoWrapRegion(
             Op.getOpcode(), B,
             Signed ? OverflowingBinaryOperator::NoSignedWrap
                    : OverflowingBinaryOperator::NoUnsignedWrap)
      .contains(A);
}

const Expr *ScevLite::translateInteger(Instruction &I, Reading As) {
  const Loop *L = loopOf(&I);
  bool Signed = As == Reading::Signed;
  auto Operand = [&](unsigned N, Reading OperandAs) {
    return symbolicAt(I.getOperand(N), L, OperandAs);
  };

  switch (I.getOpcode()) {
  case Instruction::ZExt:
    return Operand(0, I.hasNonNeg() ? Reading::Signed : Reading::Unsigned);
  case Instruction::SExt:
    return Signed || Ranges.get(&I).isAllNonNegative()
               ? Operand(0, Reading::Signed)
               : nullptr;
  case Instruction::GetElementPtr: {
    auto &GEP = cast<GetElementPtrInst>(I);
    return !Signed && GEP.hasNoUnsignedSignedWrap() ? translateAddress(GEP, As)
                                                    : nullptr;
  }
  case Instruction::PHI:
    if (L && L->getHeader() == I.getParent())
      return nullptr;
    return meet(cast<PHINode>(I), As, [](const BasicBlock *) { return true; });
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(I).isDisjoint())
      return nullptr;
    break;
  case Instruction::Add:
    // Counting an unsigned variable down is written as adding a negative.
    if (const APInt *C; !Signed && !I.hasNoUnsignedWrap() &&
                        match(I.getOperand(1), m_Negative(C))) {
      const Expr *A = Operand(0, As), *B = Operand(1, Reading::Signed);
      bool Fits = std::max(A->Magnitude, B->Magnitude) <= MaxIntegerMagnitude &&
                  Ranges.getAt(I.getOperand(0), *I.getParent())
                      .icmp(CmpInst::ICMP_UGE, -*C);
      return Fits ? Exprs.add(A, B) : nullptr;
    }
    [[fallthrough]];
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
    if (!cannotWrap(cast<BinaryOperator>(I), Signed))
      return nullptr;
    break;
  default:
    return nullptr;
  }

  const Expr *A = Operand(0, As), *B = Operand(1, As);
  if (I.getOpcode() == Instruction::Shl) {
    if (!B->isConstant() || B->Bits >= MaxIntegerMagnitude)
      return nullptr;
    B = Exprs.constant(B->Width, uint64_t(1) << B->Bits);
  }
  bool Multiplies =
      is_contained({Instruction::Mul, Instruction::Shl}, I.getOpcode());
  if (unsigned(Multiplies ? A->Magnitude + B->Magnitude
                          : std::max(A->Magnitude, B->Magnitude)) >
      MaxIntegerMagnitude)
    return nullptr;
  if (Multiplies)
    return Exprs.multiply(A, B);
  return I.getOpcode() == Instruction::Sub ? Exprs.subtract(A, B)
                                           : Exprs.add(A, B);
}
