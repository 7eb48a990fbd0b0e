// Translates the exception tags of sentinel speculation.
//
// A tag is 0, or says which fault to raise. A deferred instruction that would
// fault tags its result. Other instructions either report the tags that they
// read, or pass them on to their results. Spill code keeps them.

#include "AddressSpace.h"
#include "Translator.h"

using namespace llvm;
using namespace rbc::machine;

/// A load's tag is its address, exclusive-or space::Zeros. This stands for an
/// address that can be read, so no load has it.
static constexpr uint64_t DivisionTag = 1;

[[noreturn]] static void raiseFault(uint64_t Tag) {
  if (Tag == DivisionTag) {
    volatile uint64_t Dividend = 1, Zero = 0;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero)
    Dividend = Dividend / Zero;
  }
  // If the first byte can be read, the load reached into the next page.
  uint64_t Address = Tag ^ space::Zeros;
  for (uint64_t At : {Address, alignTo(Address, space::PageSize)})
    *space::at<volatile char>(At);
  abort();
}

/// Registers and then slots are numbered as places for tags.
static unsigned placeOf(Operand O) {
  return O.isSlot() ? FirstVirtual + O.slot() : O.reg();
}

/// Whether \p I reads the tag of its operand \p O.
static bool readsTag(const Instr &I, Operand O, const BitVector &Tagged) {
  return (O.isReg() ||
          (I.isSpillCode() && I.Op == Opcode::Load && O.isSlot())) &&
         Tagged[placeOf(O)];
}

/// Updates \p Tagged, the places that may have a tag, for the work of \p I.
static void followTags(const Instr &I, BitVector &Tagged) {
  bool TagsResult = I.Deferred || any_of(I.sources(), [&](Operand O) {
                      return readsTag(I, O, Tagged);
                    });
  if (I.isSpillCode() && I.Op == Opcode::Store)
    Tagged[placeOf(I.Uses[0])] = TagsResult;
  for (Reg X : I.Defs)
    Tagged[X] =
        (TagsResult && !I.reportsTags()) || (I.mayKeepResults() && Tagged[X]);
  if (I.isCall())
    Tagged.reset();
}

void Translator::findTaggedPlaces() {
  if (none_of(R.Blocks, [](const Block &Own) {
        return any_of(Own.Code, std::mem_fn(&Instr::Deferred));
      }))
    return;
  Tags.resize(FirstVirtual + R.Slots.size());
  TaggedOnEntry.assign(R.Blocks.size(), BitVector(Tags.size()));
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Own, OnEntry] : zip_equal(R.Blocks, TaggedOnEntry)) {
      Tagged = OnEntry;
      auto FlowTo = [&](unsigned To) {
        if (To == NoBlock)
          return;
        Grew |= Tagged.test(TaggedOnEntry[To]);
        TaggedOnEntry[To] |= Tagged;
      };
      for (const Instr &I : Own.Code) {
        followTags(I, Tagged);
        FlowTo(I.Target);
      }
      FlowTo(Own.Next);
      for (const Block::Case &C : Own.Cases)
        FlowTo(C.Target);
    }
}

Value *Translator::tagVariable(Operand Place) {
  Value *&Tag = Tags[placeOf(Place)];
  if (!Tag) {
    Tag = variable(Word);
    new StoreInst(B.getInt64(0), Tag,
                  std::next(cast<Instruction>(Tag)->getIterator()));
  }
  return Tag;
}

/// Null stands for no tag, here and below.
Value *Translator::firstTag(Value *First, Value *Second) {
  if (!First || !Second)
    return First ? First : Second;
  return B.CreateSelect(B.CreateIsNotNull(First), First, Second);
}

Value *Translator::orNoTag(Value *Tag) { return Tag ? Tag : B.getInt64(0); }

void Translator::reportTag(Value *Tag) {
  if (!Tag)
    return;
  if (!FaultBlock) {
    IRBuilder<>::InsertPointGuard Guard(B);
    B.SetInsertPoint(FaultBlock = newBlock());
    FaultTag = variable(Word);
    B.CreateCall(FunctionType::get(B.getVoidTy(), Word, false),
                 pointerTo(raiseFault), B.CreateLoad(Word, FaultTag));
    B.CreateUnreachable();
  }
  BasicBlock *Untagged = newBlock();
  Untagged->moveAfter(B.GetInsertBlock());
  B.CreateStore(Tag, FaultTag);
  B.CreateCondBr(B.CreateIsNotNull(Tag), FaultBlock, Untagged);
  B.SetInsertPoint(Untagged);
}

/// Reports the tags that \p I reads, or leaves them in ResultTag and GuardTag.
void Translator::readTags(const Instr &I) {
  if (Tags.empty())
    return;
  auto TagOf = [&](Operand O) -> Value * {
    return readsTag(I, O, Tagged) ? B.CreateLoad(Word, tagVariable(O))
                                  : nullptr;
  };
  auto IfRuns = [&](Value *Tag) {
    return Tag ? ifRuns(Tag, B.getInt64(0)) : nullptr;
  };
  Value *Reported = nullptr;
  SmallVector<Value *, 3> Passed;
  for (auto [Position, O] : enumerate(I.sources().drop_back(I.isGuarded()))) {
    Passed.push_back(TagOf(O));
    if (I.reportsTags() || I.checks(Position))
      Reported = firstTag(Reported, std::exchange(Passed.back(), nullptr));
  }
  // The operand that a select does not choose may be garbage.
  if (I.Op == Opcode::Select && (Passed[1] || Passed[2]))
    Passed = {Passed[0],
              B.CreateSelect(B.CreateIsNotNull(read(I.Uses[0])),
                             orNoTag(Passed[1]), orNoTag(Passed[2]))};
  for (Value *Tag : Passed)
    ResultTag = firstTag(ResultTag, Tag);
  ResultTag = IfRuns(ResultTag);
  GuardTag = I.isGuarded() ? TagOf(I.Uses.back()) : nullptr;
  if (I.reportsTags())
    reportTag(std::exchange(GuardTag, nullptr));
  reportTag(IfRuns(Reported));
  if (I.isSpillCode() && I.Op == Opcode::Store)
    writeTag(I.Uses[0]);
  followTags(I, Tagged);
}

void Translator::writeTag(Operand Place) {
  if (Tags.empty())
    return;
  Value *Variable = tagVariable(Place), *Tag = orNoTag(ResultTag);
  if (Runs)
    Tag = ifRuns(Tag, B.CreateLoad(Word, Variable));
  B.CreateStore(firstTag(GuardTag, Tag), Variable);
}

void Translator::deferLoadFault(Value *Address, Value *Readable) {
  ResultTag = firstTag(ResultTag, B.CreateXor(Address, Readable));
}

void Translator::deferDivisionFault(Value *Faults) {
  static_assert(DivisionTag == true);
  ResultTag = firstTag(ResultTag, toWord(Faults));
}
