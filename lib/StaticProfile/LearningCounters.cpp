#include "rbc/StaticProfile/LearningCounters.h"
#include "rbc/Learning/CounterMap.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace rbc;

static GlobalVariable *findRecordPart(Module &M, StringRef Kind) {
  std::string Prefix = (Kind + LearningRecordPrefix).str();
  for (GlobalVariable &Global : M.globals())
    if (Global.getName().starts_with(Prefix))
      return &Global;
  return nullptr;
}

GlobalVariable *rbc::findLearningCounters(Module &M) {
  return findRecordPart(M, getInstrProfCountersVarPrefix());
}

/// Says in the module's CounterMap that the functions which own the \p Removed
/// counters are not counted whole.
static void amendMap(Module &M, const BitVector &Removed) {
  GlobalVariable *Names = M.getNamedGlobal(getInstrProfNamesVarName());
  GlobalVariable *Data = findRecordPart(M, getInstrProfDataVarPrefix());
  StringRef Old =
      cast<ConstantDataArray>(Names->getInitializer())->getAsString();
  // The text follows its length and a zero, and keeps that length.
  size_t Start = Old.find('\0') + 1;
  std::optional<CounterMap> Map = CounterMap::parse(Old.substr(Start));
  if (!Map)
    return;
  unsigned Next = 0;
  for (CounterMap::Function &F : Map->Functions)
    for (const CounterMap::Arc &A : F.Arcs)
      if (A.HasCounter && Removed[Next++])
        F.Counted = CounterMap::ColdPaths;

  std::string Text = Map->text();
  Names->setInitializer(ConstantDataArray::getString(
      M.getContext(), Old.take_front(Start).str() + Text, /*AddNull=*/false));
  // The record's first field is the hash of its name.
  Constant *Record = Data->getInitializer();
  Constant *Hash = ConstantInt::get(Type::getInt64Ty(M.getContext()),
                                    IndexedInstrProf::ComputeHash(Text));
  Data->setInitializer(ConstantFoldInsertValueInstruction(Record, Hash, 0));
}

/// Marks the counters that \p Address may point to.
static void markCounters(const Value *Address, const GlobalVariable &Counters,
                         BitVector &Marks) {
  SmallSetVector<const Value *, 4> Work;
  Work.insert(Address);
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    int64_t Offset = 0;
    const Value *V = Work[Next];
    if (auto *Phi = dyn_cast<PHINode>(V))
      Work.insert_range(Phi->operand_values());
    else if (auto *Select = dyn_cast<SelectInst>(V))
      Work.insert_range(drop_begin(Select->operand_values()));
    else if (GetPointerBaseWithConstantOffset(
                 V, Offset, Counters.getDataLayout()) == &Counters)
      Marks.set(Offset / sizeof(uint64_t));
    else
      Marks.set();
  }
}

static bool isCounter(const Value *Address, const GlobalVariable &Counters) {
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Address, Objects);
  return all_of(Objects, [&](const Value *V) { return V == &Counters; });
}

void rbc::removeLearningCounters(GlobalVariable &Counters,
                                 ArrayRef<Function *> Functions) {
  BitVector Removed(Counters.getValueType()->getArrayNumElements());
  SmallVector<WeakTrackingVH> Unused;
  for (Function *F : Functions)
    for (Instruction &I : make_early_inc_range(instructions(*F)))
      if (auto *Store = dyn_cast<StoreInst>(&I);
          Store && isCounter(Store->getPointerOperand(), Counters)) {
        markCounters(Store->getPointerOperand(), Counters, Removed);
        append_range(Unused, Store->operand_values());
        Store->eraseFromParent();
      }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  if (Removed.any())
    amendMap(*Counters.getParent(), Removed);
}

void rbc::removeLearningCounters(Module &M) {
  if (GlobalVariable *Counters = findLearningCounters(M))
    removeLearningCounters(*Counters, to_vector(make_pointer_range(M)));
}
