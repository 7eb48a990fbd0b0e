#include "FastISelPreparation.h"
#include "rbc/CodeGen/AssignmentTracking.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace rbc;

/// The offset and the type of each piece. The last may overlap the one before,
/// unless the bytes are volatile.
static SmallVector<std::pair<uint64_t, Type *>>
splitIntoAccesses(uint64_t Bytes, const MemIntrinsic &Call) {
  const Function &F = *Call.getFunction();
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  bool HasVectors =
      (Features.contains("+sse2") || Features.contains("+neon")) &&
      !F.hasFnAttribute(Attribute::NoImplicitFloat) &&
      !F.getFnAttribute("use-soft-float").getValueAsBool();
  uint64_t Width = std::min<uint64_t>(
      bit_floor(Bytes), HasVectors ? 16 : F.getDataLayout().getPointerSize());
  SmallVector<std::pair<uint64_t, Type *>> Pieces;
  for (uint64_t Offset = 0; Offset < Bytes; Offset += Width) {
    if (Call.isVolatile())
      Width = std::min(Width, bit_floor(Bytes - Offset));
    Type *Piece =
        Type::getIntNTy(F.getContext(), 8 * std::min<uint64_t>(Width, 8));
    if (Width == 16)
      Piece = FixedVectorType::get(Piece, 2);
    Pieces.emplace_back(std::min(Offset, Bytes - Width), Piece);
  }
  return Pieces;
}

/// FastISel calls the library even for a few bytes, and there may be none.
static void expandIfShort(MemIntrinsic &Call) {
  auto *Length = dyn_cast<ConstantInt>(Call.getLength());
  auto *Fill = dyn_cast<MemSetInst>(&Call);
  if (!Length || Length->getValue().ugt(Fill ? tuning::MaxInlineFillBytes
                                             : tuning::MaxInlineCopyBytes))
    return;
  IRBuilder<> Builder(&Call);
  auto At = [&](Value *Base, uint64_t Offset) {
    return Offset ? Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(),
                                                       Base, Offset)
                  : Base;
  };
  auto Pieces = splitIntoAccesses(Length->getZExtValue(), Call);
  SmallVector<Value *> Values;
  auto Store = [&](size_t Index) {
    uint64_t Offset = Pieces[Index].first;
    Builder.CreateAlignedStore(
        Values[Index], At(Call.getRawDest(), Offset),
        commonAlignment(Call.getDestAlign().valueOrOne(), Offset),
        Call.isVolatile());
  };
  for (auto [Offset, Piece] : Pieces) {
    if (auto *Copy = dyn_cast<MemTransferInst>(&Call))
      Values.push_back(Builder.CreateAlignedLoad(
          Piece, At(Copy->getRawSource(), Offset),
          commonAlignment(Copy->getSourceAlign().valueOrOne(), Offset),
          Call.isVolatile()));
    else
      Values.push_back(
          !Values.empty() && Values.back()->getType() == Piece
              ? Values.back()
              : Builder.CreateBitCast(
                    Builder.CreateVectorSplat(
                        Piece->getPrimitiveSizeInBits() / 8, Fill->getValue()),
                    Piece));
    if (!isa<MemMoveInst>(Call))
      Store(Values.size() - 1);
  }
  // Its source and its destination may overlap.
  if (isa<MemMoveInst>(Call))
    for_each(seq(Values.size()), Store);
  Call.eraseFromParent();
}

/// x86 has no conditional move of a byte. FastISel would branch, and the time
/// would then show the condition.
static void widenByteSelect(SelectInst &Select) {
  IRBuilder<> Builder(&Select);
  Value *True = Builder.CreateZExt(Select.getTrueValue(), Builder.getInt32Ty()),
        *False =
            Builder.CreateZExt(Select.getFalseValue(), Builder.getInt32Ty());
  Value *Wide =
      Builder.CreateSelect(Select.getCondition(), True, False, "", &Select);
  Select.replaceAllUsesWith(Builder.CreateTrunc(Wide, Select.getType()));
  Select.eraseFromParent();
}

/// FastISel drops the record of a value that has no register yet, and a
/// debugger would go on showing the variable's earlier value. So that one is
/// ended first.
static void endEarlierLocations(Instruction &I) {
  for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
    if (Record.isDbgDeclare() || Record.isKillLocation() ||
        all_of(Record.location_ops(), IsaPred<ConstantData, Argument>))
      continue;
    auto *End = DbgVariableRecord::createDbgVariableRecord(
        PoisonValue::get(Type::getInt1Ty(I.getContext())), Record.getVariable(),
        const_cast<DIExpression *>(
            DIExpression::convertToUndefExpression(Record.getExpression())),
        Record.getDebugLoc());
    // SelectionDAG may move the record of a truncation to its next use, and it
    // ignores the first of two records in one place.
    if (auto *Narrowed = dyn_cast_or_null<TruncInst>(I.getPrevNode());
        Narrowed && is_contained(Record.location_ops(), Narrowed))
      I.getParent()->insertDbgRecordBefore(End, Narrowed->getIterator());
    else
      End->insertBefore(&Record);
  }
}

bool rbc::needsSelectionDAG(const Instruction &I) {
  // FastISel ignores -fno-plt.
  if (isa<MemIntrinsic>(I))
    return I.getModule()->getRtLibUseGOT();
  // SelectionDAG multiplies instead, and cryptographic code relies on that to
  // take the same time for all values.
  return I.isIntDivRem() && isa<Constant>(I.getOperand(1));
}

void rbc::prepareForFastISel(Function &F) {
  endAssignmentTracking(F);
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
      expandIfShort(*Call);
    } else if (isa<SelectInst>(I) && I.getType()->isIntegerTy(8)) {
      widenByteSelect(cast<SelectInst>(I));
    } else if (isa<AssumeInst>(I)) {
      // What only an assumption uses must not be computed.
      Unused.emplace_back(I.getOperand(0));
      I.eraseFromParent();
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  if (F.getSubprogram())
    for_each(instructions(F), endEarlierLocations);
}
