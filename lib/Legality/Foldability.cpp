#include "Foldability.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

/// Past this depth a value is assumed to fold, which only costs time.
static constexpr unsigned MaxDepth = 200;
/// Each use of a pointer variable looks at all the others, so they are capped.
static constexpr unsigned MaxPointerUses = 64;

Value *rbc::conditionOf(const BasicBlock &BB) {
  if (auto *Branch = dyn_cast<BranchInst>(BB.getTerminator()))
    return Branch->isConditional() ? Branch->getCondition() : nullptr;
  auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator());
  return Switch ? Switch->getCondition() : nullptr;
}

/// One of the values that meet in a variable or a phi.
struct Foldability::Input {
  Value *V;
  /// The nearest block that may decide whether V arrives.
  const BasicBlock *Decider;
};

Foldability::Sources Foldability::allOf(const Group &Members) {
  if (Members.empty())
    return opaque();
  return map_to_vector<2>(Members, [](Node N) { return Group{N}; });
}

Foldability::Sources Foldability::merge(ArrayRef<Input> Inputs, bool Contents) {
  Group Values, Choices;
  for (const Input &In : Inputs) {
    Values.emplace_back(In.V, Contents);
    const BasicBlock *BB = In.Decider;
    for (unsigned Step = 0; BB && !conditionOf(*BB) && Step < 4; ++Step)
      BB = BB->getUniquePredecessor();
    if (Value *Condition = BB ? conditionOf(*BB) : nullptr)
      Choices.emplace_back(Condition, false);
  }
  if (all_equal(Values) || Choices.empty())
    return allOf(Values);
  return {Values, Choices};
}

Foldability::Sources Foldability::ofParameter(Argument &Parameter,
                                              bool Contents) const {
  Function &F = *Parameter.getParent();
  Group Passed;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U) && Parameter.getArgNo() < Call->arg_size())
      Passed.emplace_back(Call->getArgOperand(Parameter.getArgNo()), Contents);
  if (Wanted != ConstantEverywhere)
    return {Passed};
  // A body that must be emitted anyway gets unknown arguments too.
  return F.isDiscardableIfUnused() ? allOf(Passed) : opaque();
}

/// With \p Contents, of what the pointers that \p Local holds point to.
Foldability::Sources Foldability::ofLocal(AllocaInst &Local, bool Contents) {
  SmallVector<Input> Inputs;
  SmallVector<Value *> Addresses = {&Local};
  while (!Addresses.empty()) {
    Value *Address = Addresses.pop_back_val();
    for (User *U : Address->users()) {
      const BasicBlock *Before =
          cast<Instruction>(U)->getParent()->getUniquePredecessor();
      auto *Store = dyn_cast<StoreInst>(U);
      auto *Fill = dyn_cast<MemIntrinsic>(U);
      auto *Call = dyn_cast<CallBase>(U);
      if (Store && Store->getPointerOperand() == Address) {
        Inputs.push_back({Store->getValueOperand(), Before});
      } else if (Fill && Fill->getRawDest() == Address) {
        if (!isa<llvm::Constant>(Fill->getArgOperand(1)))
          return opaque();
        Inputs.push_back({Fill->getArgOperand(1), nullptr});
      } else if (isa<GetElementPtrInst>(U)) {
        Addresses.push_back(U);
      } else if (Call && !isa<IntrinsicInst>(Call)) {
        // An inline method is taken to compute with its arguments alone.
        Function *Callee = Call->getCalledFunction();
        if (!Callee || !(Callee->hasLinkOnceLinkage() ||
                         Callee->hasFnAttribute(Attribute::InlineHint)))
          return opaque();
        for (Value *Operand : Call->operand_values())
          Inputs.push_back({Operand, nullptr});
      }
    }
  }
  return merge(Inputs, Contents);
}

Foldability::Sources Foldability::ofContents(Value &Pointer) const {
  SmallVector<Input> Results;
  if (auto *F = dyn_cast<Function>(&Pointer)) {
    for (BasicBlock &BB : *F)
      if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
        if (Value *Result = Return->getReturnValue())
          Results.push_back({Result, BB.getUniquePredecessor()});
    return merge(Results);
  }
  if (Value *Base = getUnderlyingObject(&Pointer); Base != &Pointer)
    return {{Node(Base, true)}};
  if (auto *Local = dyn_cast<AllocaInst>(&Pointer))
    return ofLocal(*Local, false);
  if (auto *Parameter = dyn_cast<Argument>(&Pointer))
    return ofParameter(*Parameter, true);
  if (auto *Load = dyn_cast<LoadInst>(&Pointer)) {
    // Clang keeps each parameter in a local that it stores to once.
    auto *Slot = dyn_cast<AllocaInst>(Load->getPointerOperand());
    return Slot && !Slot->hasNUsesOrMore(MaxPointerUses) ? ofLocal(*Slot, true)
                                                         : opaque();
  }

  auto *Global = dyn_cast<GlobalVariable>(&Pointer);
  return Global && Global->isConstant() && Global->hasDefinitiveInitializer()
             ? Sources()
             : opaque();
}

Foldability::Sources Foldability::ofValue(Value &V) const {
  if (isa<llvm::Constant, AllocaInst>(V))
    return {};
  if (auto *Parameter = dyn_cast<Argument>(&V))
    return ofParameter(*Parameter, false);
  if (auto *Load = dyn_cast<LoadInst>(&V)) {
    Value *Address = Load->getPointerOperand();
    return Load->isVolatile()
               ? opaque()
               : allOf({Node(Address, true), Node(Address, false)});
  }

  if (auto *Phi = dyn_cast<PHINode>(&V)) {
    SmallVector<Input> Inputs;
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Inputs.push_back({Incoming, From});
    return merge(Inputs);
  }

  auto *I = dyn_cast<Instruction>(&V);
  if (!I || I->isEHPad())
    return opaque();
  // The operands' ranges alone may decide a comparison.
  if (isa<CmpInst>(I) && isa_and_present<llvm::Constant>(
                             simplifyInstruction(I, I->getDataLayout())))
    return {};
  Group Operands;
  for (Value *Operand : I->operand_values())
    Operands.emplace_back(Operand, false);

  if (auto *Call = dyn_cast<CallBase>(I)) {
    Function *Callee = Call->getCalledFunction();
    if (Wanted == KnownObject && Call->hasFnAttr(Attribute::AllocSize))
      return {};
    if (Callee && !Callee->isDeclaration() && !Callee->isInterposable())
      return {{Node(Callee, true)}};
    if (!Callee || !Call->onlyReadsMemory() || Call->arg_empty())
      return opaque();
  } else if (isa<GetElementPtrInst>(I) && Wanted == KnownObject) {
    return {{Operands.front()}};
  } else if (isa<SelectInst>(I)) {
    return {{Operands[0]}, {Operands[1], Operands[2]}};
  } else if (is_contained({Instruction::And, Instruction::Mul},
                          I->getOpcode())) {
    // One operand decides these if it turns out to be 0.
    erase_if(Operands, [](Node N) {
      auto *Literal = dyn_cast<llvm::Constant>(N.getPointer());
      return Literal && !Literal->isNullValue();
    });
    return {Operands};
  } else if (I->mayReadOrWriteMemory()) {
    return opaque();
  }
  return allOf(Operands);
}

Foldability::Sources Foldability::sources(Node N) const {
  return N.getInt() ? ofContents(*N.getPointer()) : ofValue(*N.getPointer());
}

bool Foldability::mayFold(Node N, unsigned Depth) {
  if (Depth == MaxDepth)
    return true;
  // A value that depends on itself changes in a loop.
  if (auto [It, IsNew] = Known.try_emplace(N, false); !IsNew)
    return It->second;
  bool Folds = all_of(sources(N), [&](const Group &Members) {
    return any_of(Members,
                  [&](Node Member) { return mayFold(Member, Depth + 1); });
  });
  return Known[N] = Folds;
}

void Foldability::forEachBoundary(Value *V,
                                  function_ref<void(Function &)> Visit) {
  SmallVector<Node> Work = {{V, false}};
  while (!Work.empty()) {
    Node N = Work.pop_back_val();
    if (!mayFold(N, 0) || !Reported.insert(N).second)
      continue;
    if (auto *Parameter = dyn_cast<Argument>(N.getPointer()))
      Visit(*Parameter->getParent());
    else if (auto *F = dyn_cast<Function>(N.getPointer()))
      Visit(*F);
    for (const Group &Members : sources(N))
      append_range(Work, Members);
  }
}
