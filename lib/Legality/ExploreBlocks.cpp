// Walks one function's blocks, and decides which edges some input takes.

#include "Explorer.h"
#include "Rules.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace rbc;

/// How often a loop is taken to go round at most, if it has no constant bound.
static constexpr uint64_t MaxTrips = 1 << 23;
/// A phi whose constants make a larger term is taken for an input.
static constexpr unsigned MaxChoiceSize = 9;
/// All cases of a larger switch on an input are taken to be possible.
static constexpr unsigned MaxCases = 32;
/// How many blocks are examined between a block and its dominator.
static constexpr unsigned MaxSkippedBlocks = 64;

bool Explorer::execute(Instruction &I) {
  if (auto *Call = dyn_cast<CallBase>(&I))
    return call(*Call);
  if (Value *Pointer = getLoadStorePointerOperand(&I);
      Pointer && !assumeValid(Pointer))
    return false;
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Values[&I] = load(*Load);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    Term *Address = termOf(Store->getPointerOperand()),
         *Stored = termOf(Store->getValueOperand());
    if (Store->isVolatile()) {
      markLive(Address);
      markLive(Stored);
    }
    Path.record(SymbolicPath::access(
        Event::Store, Address,
        DL.getTypeStoreSize(Store->getValueOperand()->getType())
            .getKnownMinValue(),
        Stored));
  } else if (auto *Return = dyn_cast<ReturnInst>(&I)) {
    Term *Result =
        Return->getNumOperands() ? termOf(Return->getOperand(0)) : nullptr;
    markLive(Result);
    observeStores(Result);
  } else if (isa<AllocaInst>(I)) {
    (Values[&I] = Path.address(nullptr))->IsCaptured =
        capturesAnything(PointerMayBeCaptured(&I, /*ReturnCaptures=*/true,
                                              CaptureComponents::Provenance));
  } else if (I.mayWriteToMemory() || I.isEHPad()) {
    // An atomic operation, or an exception.
    for (Value *Operand : I.operand_values())
      if (!I.isEHPad())
        markLive(termOf(Operand));
    Path.record({Event::OutsideCall});
    Values[&I] = inputFor(I);
  } else if (!I.isTerminator() && !isa<PHINode>(I)) {
    Values[&I] = compute(cast<Operator>(I));
  }
  return true;
}

/// A condition under which control goes on to \p To.
Term *Explorer::conditionOf(Instruction &Terminator, BasicBlock *To) {
  Term *True = Path.number(1, 1);
  if (auto *Branch = dyn_cast<BranchInst>(&Terminator)) {
    if (Branch->isUnconditional() || all_equal(Branch->successors()))
      return True;
    Term *Tested = termOf(Branch->getCondition());
    return To == Branch->getSuccessor(0) ? Tested : Path.negate(Tested);
  }
  if (auto *Invoke = dyn_cast<InvokeInst>(&Terminator)) {
    // Stock may find that a function of this module does not throw.
    Function *Callee = Invoke->getCalledFunction();
    bool Throws =
        !Invoke->doesNotThrow() &&
        (!Callee || Callee->isDeclaration() || isNeverInlined(*Callee));
    return To == Invoke->getNormalDest() || Throws ? True : Path.unknown();
  }
  auto *Switch = dyn_cast<SwitchInst>(&Terminator);
  if (!Switch)
    return isa<CallBrInst>(Terminator) ||
                   (isa<IndirectBrInst>(Terminator) &&
                    termOf(Terminator.getOperand(0))->Varies)
               ? True
               : Path.unknown();

  Term *Tested = termOf(Switch->getCondition());
  if (Tested->Kind == Term::Unknown)
    return Tested;
  IntegerType *Ty = cast<IntegerType>(Switch->getCondition()->getType());
  auto TargetOf = [&](uint64_t Value) {
    return Switch->findCaseValue(ConstantInt::get(Ty, Value))
        ->getCaseSuccessor();
  };
  if (Tested->Kind == Term::Number)
    return Path.number(1, TargetOf(Tested->Value) == To);
  if (Switch->getNumCases() > MaxCases)
    return True;
  // The first value that some input gives stands for all that lead there.
  SmallVector<uint64_t> Labels;
  for (auto Case : Switch->cases())
    if (Case.getCaseSuccessor() == To)
      Labels.push_back(Case.getCaseValue()->getZExtValue());
  for (uint64_t Other = 0;
       To == Switch->getDefaultDest() && Other <= Switch->getNumCases() + 1 &&
       isUIntN(Tested->Bits, Other);
       ++Other)
    if (TargetOf(Other) == To)
      Labels.push_back(Other);
  for (uint64_t Label : Labels)
    if (Term *Equal = Path.compare(CmpInst::ICMP_EQ, Tested,
                                   Path.number(Tested->Bits, Label));
        Path.mayHold(Equal))
      return To->getSinglePredecessor() && To != Switch->getDefaultDest()
                 ? Equal
                 : True;
  return Path.unknown();
}

/// Whether \p BB branches on a counter that moves by a fixed step.
static bool testsCounter(const BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  return Test && any_of(Test->operand_values(), [](Value *V) {
           PHINode *Phi = dyn_cast<PHINode>(V);
           auto *Next = dyn_cast<BinaryOperator>(V);
           Value *Start, *Step;
           return (Phi ? matchSimpleRecurrence(Phi, Next, Start, Step)
                       : Next &&
                             matchSimpleRecurrence(Next, Phi, Start, Step)) &&
                  Next->getOpcode() == Instruction::Add && isa<Constant>(Step);
         });
}

/// Whether control may stay between \p From and its post-dominator \p To.
static bool mayLoopForever(const BasicBlock *From, const BasicBlock *To) {
  df_iterator_default_set<const BasicBlock *> Seen;
  Seen.insert(To);
  for (auto It = df_ext_begin(From, Seen); It != df_ext_end(From, Seen); ++It) {
    if (Seen.size() > MaxSkippedBlocks)
      return true;
    for (unsigned Depth : seq(It.getPathLength()))
      if (is_contained(successors(*It), It.getPath(Depth)) &&
          !testsCounter(**It) && !testsCounter(*It.getPath(Depth)))
        return true;
  }
  return false;
}

/// Whether \p Header starts a loop that stock may work out, as it is one block
/// that counts up to a constant.
static bool isShortCount(const BasicBlock &Header) {
  return testsCounter(Header) &&
         isa<Constant>(cast<User>(Header.getTerminator()->getOperand(0))
                           ->getOperand(1)) &&
         any_of(successors(&Header), [&](const BasicBlock *Body) {
           return Body->getSingleSuccessor() == &Header &&
                  none_of(*Body, IsaPred<CallBase>);
         });
}

/// Whether \p Header starts a loop over a string literal.
static bool walksLiteral(const BasicBlock &Header) {
  return any_of(Header.phis(), [](const PHINode &Phi) {
    return any_of(Phi.incoming_values(), [](const Value *First) {
      StringRef Text;
      return First->getType()->isPointerTy() &&
             getConstantStringInfo(First, Text);
    });
  });
}

/// Whether \p Phi, or its \p Next value, is compared with a constant.
static bool isComparedWithConstant(PHINode &Phi, Instruction &Next) {
  return any_of(concat<User *>(Phi.users(), Next.users()), [](User *U) {
    return match(U, m_ICmp(m_Value(), m_Constant()));
  });
}

/// How often the loop at \p Header has gone round. All its counters share that.
Term *Explorer::tripsOf(BasicBlock &Header) {
  if (Term *Known = Values.lookup(&Header))
    return Known;
  uint64_t Most = MaxTrips;
  const APInt *Start, *Bound;
  CmpPredicate Less;
  // for (i = Start; i < Bound; i++)
  for (PHINode &Phi : Header.phis())
    if (Phi.getNumIncomingValues() == 2 &&
        match(Header.getTerminator(),
              m_Br(m_ICmp(Less, m_Specific(&Phi), m_APInt(Bound)), m_Value(),
                   m_Value())) &&
        ICmpInst::isLT(Less))
      for (unsigned Side : {0, 1})
        if (match(Phi.getIncomingValue(Side), m_APInt(Start)) &&
            Start->slt(*Bound) &&
            match(Phi.getIncomingValue(1 - Side),
                  m_Add(m_Specific(&Phi), m_One())))
          Most = (*Bound - *Start).getLimitedValue(UINT32_MAX);
  Term *Trips = Path.input({APInt(64, 0), APInt(64, Most + 1)});
  // That the loop goes on in one iteration may not show that it did before.
  Trips->IsApproximate =
      !match(Header.getTerminator(),
             m_Br(m_ICmp(Less, m_Value(), m_Value()), m_Value(), m_Value())) ||
      ICmpInst::isEquality(Less);
  return Values[&Header] = Trips;
}

/// What \p Phi holds in any iteration, if it starts as \p First.
Term *Explorer::iterate(PHINode &Phi, Term *First) {
  if (!First->Varies && walksLiteral(*Phi.getParent()))
    return Path.unknown();
  BinaryOperator *Next;
  Value *Start, *Step;
  bool Recurs =
      matchSimpleRecurrence(&Phi, Next, Start, Step) && isa<ConstantInt>(Step);
  // A constant is soon shifted or divided away, so stock may run such a loop.
  if (Recurs && !First->Varies && !First->isZero() &&
      (Next->isShift() || Next->isIntDivRem()) &&
      isComparedWithConstant(Phi, *Next))
    return Path.unknown();
  if (Recurs && Next->getOpcode() == Instruction::Add &&
      First->Kind != Term::Unknown) {
    unsigned Bits = First->Bits;
    Term *Trips =
        Path.operation(Instruction::ZExt, Bits, tripsOf(*Phi.getParent()));
    return Path.operation(
        Instruction::Add, Bits, First,
        Path.operation(Instruction::Mul, Bits, Trips, termOf(Step)));
  }
  // Values that only pass among phis, or are zero and only scaled, never move.
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(&Phi);
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    Value *V = Sources[Index];
    auto *Op = dyn_cast<Instruction>(V);
    if (isa<PHINode>(V))
      Sources.insert_range(Op->operand_values());
    else if (Op && First->isZero() &&
             is_contained({Instruction::Mul, Instruction::Shl, Instruction::And,
                           Instruction::LShr},
                          Op->getOpcode()))
      Sources.insert(Op->getOperand(0));
    else if (termOf(V) != First)
      return !First->Varies && Phi.getType()->isIntegerTy() &&
                     isShortCount(*Phi.getParent())
                 ? Path.unknown()
                 : inputFor(Phi, First->object()->Symbol);
  }
  return First;
}

Term *Explorer::merge(PHINode &Phi) {
  SmallSetVector<Term *, 4> Incoming;
  bool IsInLoop = false;
  for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks()))
    if (Taken.contains({From, Phi.getParent()}))
      Incoming.insert(Decided.lookup_or({&Phi, From}, termOf(V)));
    else
      IsInLoop |= Dominators.dominates(Phi.getParent(), From) &&
                  Dominators.isReachableFromEntry(From);
  if (Incoming.empty())
    return Path.unknown();
  Term *Merged = Incoming.front();
  for (Term *Other : drop_begin(Incoming)) {
    if (Merged->Varies && !Merged->is(Instruction::Select))
      break;
    Merged = Merged->Kind == Term::Unknown || Other->Varies ? Other
             : Other->Kind == Term::Unknown                 ? Merged
             : Merged->Size > MaxChoiceSize
                 ? inputFor(Phi)
                 : Path.operation(Instruction::Select, Merged->Bits,
                                  Path.input(ConstantRange::getFull(1)), Other,
                                  Merged);
  }
  // What is known of one incoming value says nothing of the others.
  if (Incoming.size() > 1 && Merged->Varies && !Merged->is(Instruction::Select))
    Merged = inputFor(Phi, Merged->object()->Symbol);
  return IsInLoop ? iterate(Phi, Merged) : Merged;
}

/// Other places are taken to be untouched, as alias analysis may show.
void Explorer::forgetContents(StoreInst &Store, bool MayBeUnrolled) {
  int64_t Offset = 0;
  Value *Stored = Store.getValueOperand(),
        *Base = GetPointerBaseWithConstantOffset(Store.getPointerOperand(),
                                                 Offset, DL);
  Value *Object = getUnderlyingObject(Base);
  if (Object != Base) {
    Term *Array = termOf(Object)->object();
    // After unrolling, stock knows what each element of a local holds.
    if (MayBeUnrolled && Array->isLocalObject() && !Array->IsCaptured)
      return Path.storeUnknown(Array);
    return Path.record({Event::Escape, Array});
  }
  Path.record(SymbolicPath::access(
      Event::Store,
      Path.operation(Instruction::Add, 64, termOf(Base),
                     Path.number(64, Offset)),
      DL.getTypeStoreSize(Stored->getType()).getKnownMinValue(),
      Path.input(
          ConstantRange::getFull(bitsOf(Stored->getType()).value_or(1)))));
}

/// Any block between \p Join and its dominator may have run, in a loop too.
/// A call in the loop is taken to change nothing, since it may be the very call
/// that the old contents guard against.
void Explorer::forgetWritesBefore(BasicBlock &Join) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Dominators[&Join]->getIDom()->getBlock());
  bool MayBeUnrolled = isShortCount(Join);
  for (BasicBlock *From : predecessors(&Join))
    for (BasicBlock *BB : inverse_depth_first_ext(From, Seen)) {
      if (Seen.size() > MaxSkippedBlocks)
        return Path.record({Event::Merge});
      for (Instruction &I : *BB)
        if (auto *Store = dyn_cast<StoreInst>(&I))
          forgetContents(*Store, MayBeUnrolled);
        else if (I.mayWriteToMemory() && !isa<LifetimeIntrinsic>(I) &&
                 !Dominators.dominates(&Join, BB))
          return Path.record({Event::Merge});
    }
}

/// Whichever way the branches above \p BB go, their arms may meet there.
bool Explorer::alwaysFollowsDominator(BasicBlock &BB) {
  BasicBlock *Above = Dominators[&BB]->getIDom()->getBlock();
  if (!Joins)
    Joins.emplace(*Current.F);
  return Joins->dominates(&BB, Above) && !mayLoopForever(Above, &BB);
}

/// Returns whether \p BB is reached, once its dominator has been.
bool Explorer::enter(BasicBlock &BB) {
  if (BB.isEntryBlock())
    return true;
  bool IsTaken = IsProven = false;
  SmallSetVector<BasicBlock *, 2> Entries;
  for (BasicBlock *From : predecessors(&BB)) {
    if (!Dominators.dominates(&BB, From))
      Entries.insert(From);
    if (auto Edge = Taken.find({From, &BB}); Edge != Taken.end()) {
      IsTaken = true;
      IsProven |= Edge->second;
    }
  }
  if (Entries.size() == 1) {
    Instruction &Terminator = *Entries[0]->getTerminator();
    Term *Condition = IsTaken ? conditionOf(Terminator, &BB) : Path.unknown();
    if (!Path.assume(Condition))
      return false;
    // Which of several labels led here is forgotten.
    IsProven &= !isa<SwitchInst>(Terminator) || Condition->Varies;
    if (BB.getUniquePredecessor())
      return true;
  } else if (alwaysFollowsDominator(BB)) {
    IsProven |=
        ProvenCompleted.contains(Dominators[&BB]->getIDom()->getBlock());
  } else if (IsTaken) {
    // The conditions of the ways here are forgotten.
    IsProven = false;
  } else {
    return false;
  }
  forgetWritesBefore(BB);
  SmallVector<Term *> Merged;
  for (PHINode &Phi : BB.phis())
    Merged.push_back(merge(Phi));
  for (auto [Phi, T] : zip(BB.phis(), Merged))
    Values[&Phi] = T;
  return true;
}

void Explorer::leave(BasicBlock &BB) {
  Instruction &Terminator = *BB.getTerminator();
  if (IsProven)
    ProvenCompleted.insert(&BB);
  bool IsEdgeProven = IsProven;
  if (isa<BranchInst, SwitchInst>(Terminator) && succ_size(&BB) > 1) {
    markLive(termOf(Terminator.getOperand(0)));
    IsEdgeProven &= !termOf(Terminator.getOperand(0))->IsApproximate;
  }
  if (succ_size(&BB) != 1 || !BB.getSingleSuccessor()->getSinglePredecessor())
    observeStores();
  for (BasicBlock *To : successors(&BB)) {
    SymbolicPath::Mark Before = Path.mark();
    if (!Taken.contains({&BB, To}) &&
        Path.assume(conditionOf(Terminator, To))) {
      Taken[{&BB, To}] = IsEdgeProven;
      // The second half of `a && b` is decided while the first is known.
      for (PHINode &Phi : To->phis())
        if (Phi.getType()->isIntegerTy(1)) {
          Term *T = termOf(Phi.getIncomingValueForBlock(&BB));
          bool MayBeTrue = Path.mayHold(T),
               MayBeFalse = Path.mayHold(Path.negate(T));
          if (MayBeTrue != MayBeFalse)
            Decided[{&Phi, &BB}] = Path.number(1, MayBeTrue);
        }
    }
    Path.backtrack(Before);
  }
}

void Explorer::search() {
  Function &F = *Current.F;
  Values.clear();
  Taken.clear();
  Decided.clear();
  ProvenCompleted.clear();
  IsProven = Current.IsProven;
  Dominators.recalculate(F);
  Joins.reset();
  for (auto [Parameter, Passed] : zip(F.args(), Current.Passed))
    Values[&Parameter] =
        Passed ? Passed
               : outsideInput(Parameter, !(Current.ApproximateArguments >>
                                               Parameter.getArgNo() % 64 &
                                           1));

  // In this order a block comes after its predecessors, but for back edges.
  std::vector<SmallVector<BasicBlock *, 2>> Children(F.getMaxBlockNumber());
  for (BasicBlock *BB : post_order(&F))
    if (DomTreeNode *Above = Dominators[BB]->getIDom())
      Children[Above->getBlock()->getNumber()].push_back(BB);
  SymbolicPath::Mark Start = Path.mark();
  std::vector<std::pair<BasicBlock *, SymbolicPath::Mark>> Stack = {
      {&F.getEntryBlock(), Start}};
  while (!Stack.empty() && !Unproven.empty()) {
    auto [BB, Before] = Stack.back();
    Stack.pop_back();
    Path.backtrack(Before);
    if (!enter(*BB) || !all_of(*BB, [&](Instruction &I) { return execute(I); }))
      continue;
    leave(*BB);
    for (BasicBlock *Child : Children[BB->getNumber()])
      Stack.emplace_back(Child, Path.mark());
  }
  Path.backtrack(Start);
}
