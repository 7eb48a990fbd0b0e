// The estimate by which the placement of counters ranks edges.
//
// A profile holds only the values of counters, so its reader has to place them
// exactly as its writer did. This estimate is therefore part of the format of
// profiles, and must never change; test/StaticProfile/released-profile.test
// holds it to that. The estimate that steers optimisation is BranchEstimator's.

#include "PlacementEstimate.h"
#include "BlockGraph.h"
#include "Propagation.h"
#include "Weights.h"
#include "rbc/StaticProfile/Markov.h"
#include "llvm/IR/PatternMatch.h"
#include <cmath>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace rbc::frozen {
namespace {

enum class H : uint8_t {
  LoopBranch,
  LoopEnd,
  Expected,
  Constant,
  Unwind,
  NoReturn,
  ColdCall,
  Return,
  ReturnsZero,
  ReturnsNegative,
  ReturnsConstant,
  LoopExit,
  LoopHeader,
  Continue,
  Then,
  EarlyOut,
  First,
  NextTest,
  Jump,
  Call,
  Message,
  ErrorCall,
  GrowCall,
  Store,
  SetsConstant,
  Guard,
  Branches,
  Default,
  NullResult,
  NullField,
  NullVariable,
  PointersEqual,
  PointerBelow,
  FalseResult,
  ZeroResult,
  ZeroField,
  ZeroGlobal,
  ZeroElement,
  ZeroVariable,
  FlagClear,
  BitsClear,
  TagMatches,
  ElementMatches,
  EqualsNegative,
  EqualsConstant,
  Equal,
  Negative,
  NotPositive,
  BelowSmall,
  BelowLarge,
  BelowHuge,
  Below,
  BelowLimit,
  FloatsEqual,
  NotANumber
};

/// The chance that a two-way branch goes where each heuristic points.
constexpr double Chances[] = {
    0.88, 0.12, 0.9995, 0.9995, 0.000001, 0.0005, 0.01, 0.38, 0.41, 0.18,
    0.39, 0.34, 0.55,   0.52,   0.42,     0.34,   0.38, 0.61, 0.53, 0.49,
    0.36, 0.11, 0.36,   0.56,   0.43,     0.55,   0.44, 0.44, 0.34, 0.47,
    0.35, 0.46, 0.69,   0.58,   0.60,     0.54,   0.67, 0.40, 0.45, 0.59,
    0.40, 0.56, 0.40,   0.38,   0.29,     0.42,   0.20, 0.20, 0.58, 0.67,
    0.83, 0.58, 0.60,   0.30,   0.001};

struct Ballot {
  struct Vote {
    H By;
    unsigned Successor;
  };
  void add(H By, unsigned Successor) { Votes.push_back({By, Successor}); }

  SmallVector<Vote, 16> Votes;
  std::optional<double> Trips;
  unsigned Stay = 0;
};

struct Condition {
  explicit Condition(const BranchInst &Branch);

  unsigned successorIf(bool Value) const { return Value == Negated; }

  std::optional<bool> constantValue() const;

  const Value *Tested;
  bool Negated = false;
  std::optional<unsigned> Expected;
};

constexpr unsigned MaxSteps = 16;

const Value *stripCasts(const Value *V) {
  for (unsigned Step = 0; Step < MaxSteps && isa<CastInst>(V); ++Step)
    V = cast<CastInst>(V)->getOperand(0);
  return V;
}

std::optional<bool> expectsNonZero(const IntrinsicInst &Expect) {
  const auto *Value = dyn_cast<ConstantInt>(Expect.getArgOperand(1));
  if (!Value)
    return std::nullopt;
  const APFloat *Chance;
  bool Doubted = Expect.arg_size() == 3 &&
                 match(Expect.getArgOperand(2), m_APFloat(Chance)) &&
                 Chance->convertToDouble() < 0.5;
  return Value->isZero() == Doubted;
}

Condition::Condition(const BranchInst &Branch) : Tested(Branch.getCondition()) {
  for (unsigned Step = 0; Step < MaxSteps; ++Step) {
    const Value *Inner;
    if (const auto *Compare = dyn_cast<ICmpInst>(Tested)) {
      if (!Compare->isEquality() || !match(Compare->getOperand(1), m_ZeroInt()))
        return;
      Inner = stripCasts(Compare->getOperand(0));
      if (!Inner->getType()->isIntegerTy(1) && !isExpectation(Inner))
        return;
      Negated ^= Compare->getPredicate() == ICmpInst::ICMP_EQ;
    } else if (isExpectation(Tested)) {
      const auto *Expect = cast<IntrinsicInst>(Tested);
      if (std::optional<bool> NonZero = expectsNonZero(*Expect))
        Expected = successorIf(*NonZero);
      Inner = stripCasts(Expect->getArgOperand(0));
    } else if (Tested->getType()->isIntegerTy(1) &&
               match(Tested, m_Not(m_Value(Inner)))) {
      Negated = !Negated;
    } else if (const auto *Phi = dyn_cast<PHINode>(Tested)) {
      Inner = find_singleton<Value>(Phi->incoming_values(), [](Value *V, bool) {
        return isa<Constant>(V) ? nullptr : V;
      });
      if (!Inner || !Phi->getType()->isIntegerTy(1))
        return;
    } else {
      return;
    }
    Tested = Inner;
  }
}

std::optional<int64_t> constantValue(const Value *V) {
  const auto *C = dyn_cast_or_null<ConstantInt>(V);
  return C ? C->getValue().trySExtValue() : std::nullopt;
}

std::optional<double> peelIncrement(const Value *&V) {
  const auto *Sum = dyn_cast<BinaryOperator>(V);
  if (!Sum || (Sum->getOpcode() != Instruction::Add &&
               Sum->getOpcode() != Instruction::Sub))
    return std::nullopt;
  std::optional<int64_t> Amount = constantValue(Sum->getOperand(1));
  if (!Amount)
    return std::nullopt;
  V = stripCasts(Sum->getOperand(0));
  return Sum->getOpcode() == Instruction::Add ? double(*Amount)
                                              : -double(*Amount);
}

const Value *lastStored(const Value *Slot, const Instruction *Before) {
  for (unsigned Step = 0; Before && Step < MaxSteps; ++Step) {
    const auto *Store = dyn_cast<StoreInst>(Before);
    if (Store && Store->getPointerOperand() == Slot)
      return stripCasts(Store->getValueOperand());
    if (const Instruction *Previous = Before->getPrevNode())
      Before = Previous;
    else if (const BasicBlock *BB = Before->getParent()->getSinglePredecessor())
      Before = BB->getTerminator();
    else
      break;
  }
  return nullptr;
}

std::optional<double> countWhile(CmpInst::Predicate Holds, double First,
                                 double Step, double Bound) {
  double Steps = (Bound - First) / Step;
  if (Step == 0 || Steps < 0 || Holds == CmpInst::ICMP_EQ)
    return std::nullopt;
  if (Holds == CmpInst::ICMP_NE)
    return Steps == std::floor(Steps) ? std::optional(Steps) : std::nullopt;
  if ((ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds)) != (Step > 0))
    return std::nullopt;
  return CmpInst::isStrictPredicate(Holds) ? std::ceil(Steps)
                                           : std::floor(Steps) + 1;
}

std::optional<double> constantTrips(const Condition &Test, unsigned Stay,
                                    const BasicBlock &Header,
                                    const LoopForest &Loops) {

  const auto *Compare = dyn_cast<ICmpInst>(Test.Tested);
  std::optional<int64_t> Bound =
      Compare ? constantValue(Compare->getOperand(1)) : std::nullopt;
  if (!Bound || !Header.hasNPredecessors(2))
    return std::nullopt;
  const BasicBlock *Before = *pred_begin(&Header);
  const BasicBlock *Latch = *std::next(pred_begin(&Header));
  if (Loops.contains(Header.getNumber(), Before->getNumber()))
    std::swap(Before, Latch);

  const Value *Variable = stripCasts(Compare->getOperand(0));
  double Offset = peelIncrement(Variable).value_or(0);
  const Value *Initial = nullptr, *Next = nullptr, *Slot = nullptr;
  if (const auto *Phi = dyn_cast<PHINode>(Variable);
      Phi && Phi->getParent() == &Header) {
    Initial = Phi->getIncomingValueForBlock(Before);
    Next = Phi->getIncomingValueForBlock(Latch);
  } else if ((Slot = getLoadStorePointerOperand(Variable))) {
    Initial = lastStored(Slot, Before->getTerminator());
    Next = lastStored(Slot, Latch->getTerminator());
  }
  std::optional<int64_t> Start = constantValue(Initial);
  if (!Start || !Next)
    return std::nullopt;
  const Value *Previous = Next;
  std::optional<double> Step = peelIncrement(Previous);
  if (!Step || (Slot ? getLoadStorePointerOperand(Previous) != Slot
                     : Previous != Variable))
    return std::nullopt;
  if (Slot && lastStored(Slot, cast<Instruction>(Variable)) == Next)
    Offset += *Step;

  return countWhile(Test.successorIf(true) == Stay
                        ? Compare->getPredicate()
                        : Compare->getInversePredicate(),
                    *Start + Offset, *Step, *Bound);
}

enum class Origin { Result, Field, Element, Global, Flag, Bits, Variable };

Origin originOf(const Value *V) {
  V = stripCasts(V);
  if (const auto *Load = dyn_cast<LoadInst>(V);
      Load && isa<AllocaInst>(Load->getPointerOperand())) {
    V = lastStored(Load->getPointerOperand(), Load);
    if (!V)
      return Origin::Variable;
  }
  if (isa<CallBase>(V))
    return Origin::Result;
  if (match(V, m_And(m_Value(), m_Power2())))
    return Origin::Flag;
  if (match(V, m_And(m_Value(), m_Value())))
    return Origin::Bits;
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || isa<AllocaInst>(Load->getPointerOperand()))
    return Origin::Variable;
  if (isa<Constant>(Load->getPointerOperand()))
    return Origin::Global;
  const auto *Address = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
  return Address && Address->getSourceElementType()->isStructTy() &&
                 Address->getNumIndices() > 1
             ? Origin::Field
             : Origin::Element;
}

H isZero(const Value *V) {
  bool IsPointer = V->getType()->isPointerTy();
  switch (originOf(V)) {
  case Origin::Result:
    return IsPointer                      ? H::NullResult
           : V->getType()->isIntegerTy(1) ? H::FalseResult
                                          : H::ZeroResult;
  case Origin::Field:
    return IsPointer ? H::NullField : H::ZeroField;
  case Origin::Global:
    return IsPointer ? H::NullField : H::ZeroGlobal;
  case Origin::Element:
    return IsPointer ? H::NullField : H::ZeroElement;
  case Origin::Flag:
    return H::FlagClear;
  case Origin::Bits:
    return H::BitsClear;
  case Origin::Variable:
    return IsPointer ? H::NullVariable : H::ZeroVariable;
  }
  llvm_unreachable("unknown origin");
}

H areEqual(const Value *Left, const Value *Right) {
  if (isa<Constant>(Right) && cast<Constant>(Right)->isNullValue())
    return isZero(Left);
  if (Left->getType()->isPointerTy())
    return H::PointersEqual;
  const auto *Constant = dyn_cast<ConstantInt>(Right);
  if (Constant && Constant->isNegative())
    return H::EqualsNegative;
  Origin From = originOf(Left);
  if (From == Origin::Element)
    return H::ElementMatches;
  if (!Constant)
    return H::Equal;
  return From == Origin::Field || From == Origin::Bits ? H::TagMatches
                                                       : H::EqualsConstant;
}

H isBelow(const APInt &Limit, CmpInst::Predicate Less) {
  if (ICmpInst::isSigned(Less) &&
      (Limit.isNegative() || (Limit.isZero() && ICmpInst::isLT(Less))))
    return H::Negative;
  if (Limit.isZero() || (Limit.isOne() && ICmpInst::isLT(Less)))
    return H::NotPositive;
  return Limit.ule(32)        ? H::BelowSmall
         : Limit.ult(1 << 15) ? H::BelowLarge
                              : H::BelowHuge;
}

void pollOrder(const Condition &Test, const ICmpInst &Compare, Ballot &Result) {
  CmpInst::Predicate Holds = Compare.getPredicate();
  bool IsLess = ICmpInst::isLT(Holds) || ICmpInst::isLE(Holds);
  unsigned Less = Test.successorIf(IsLess);
  if (const auto *Limit = dyn_cast<ConstantInt>(Compare.getOperand(1))) {
    Result.add(isBelow(Limit->getValue(),
                       IsLess ? Holds : Compare.getInversePredicate()),
               Less);
    return;
  }
  Result.add(Compare.getOperand(0)->getType()->isPointerTy() ? H::PointerBelow
                                                             : H::Below,
             Less);

  if (Origin From = originOf(Compare.getOperand(1));
      From == Origin::Field || From == Origin::Global)
    Result.add(H::BelowLimit, Less);
}

const ConstantInt *asConstant(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->empty() || !Callee->isDiscardableIfUnused())
    return dyn_cast<ConstantInt>(V);
  const auto *Return = dyn_cast<ReturnInst>(Callee->front().getTerminator());
  return Return ? dyn_cast_or_null<ConstantInt>(Return->getReturnValue())
                : nullptr;
}

std::optional<bool> Condition::constantValue() const {
  if (const ConstantInt *Known = asConstant(Tested))
    return !Known->isZero();
  const auto *Compare = dyn_cast<ICmpInst>(Tested);
  const ConstantInt *Left =
      Compare ? asConstant(Compare->getOperand(0)) : nullptr;
  const ConstantInt *Right =
      Left ? asConstant(Compare->getOperand(1)) : nullptr;
  if (!Right || Left->getType() != Right->getType())
    return std::nullopt;
  return ICmpInst::compare(Left->getValue(), Right->getValue(),
                           Compare->getPredicate());
}

void pollCondition(const Condition &Test, Ballot &Result) {
  if (const auto *Compare = dyn_cast<ICmpInst>(Test.Tested)) {
    if (Compare->isEquality())
      Result.add(areEqual(Compare->getOperand(0), Compare->getOperand(1)),
                 Test.successorIf(Compare->isTrueWhenEqual()));
    else
      pollOrder(Test, *Compare, Result);
  } else if (const auto *Floats = dyn_cast<FCmpInst>(Test.Tested)) {
    CmpInst::Predicate Holds = Floats->getPredicate();
    if (Holds == CmpInst::FCMP_UNO || Holds == CmpInst::FCMP_ORD)
      Result.add(H::NotANumber, Test.successorIf(Holds == CmpInst::FCMP_UNO));
    else if (Floats->isEquality())
      Result.add(H::FloatsEqual, Test.successorIf(Holds == CmpInst::FCMP_OEQ ||
                                                  Holds == CmpInst::FCMP_UEQ));
  } else if (!isa<Argument, PHINode>(Test.Tested)) {
    Result.add(isZero(Test.Tested), Test.successorIf(false));
  }
}

bool usesCompared(const Condition &Test, const BasicBlock &To) {
  const auto *Compare = dyn_cast<CmpInst>(Test.Tested);
  if (!Compare)
    return false;
  const Value *Variable = stripCasts(Compare->getOperand(0));
  if (const auto *Load = dyn_cast<LoadInst>(Variable);
      Load && isa<AllocaInst>(Load->getPointerOperand()))
    Variable = Load->getPointerOperand();
  constexpr unsigned MaxScanned = 12;
  unsigned Scanned = 0;
  for (const Instruction &I : To) {
    if (++Scanned > MaxScanned)
      break;
    if (!isa<StoreInst>(I) && is_contained(I.operands(), Variable) &&
        !I.isLifetimeStartOrEnd())
      return true;
  }
  return false;
}

struct BlockTraits {
  static constexpr uint64_t bit(H By) {
    return uint64_t(1) << to_underlying(By);
  }
  bool has(H By) const { return Marks & bit(By); }
  void set(H By, bool Applies = true) { Marks |= Applies ? bit(By) : 0; }

  uint64_t Marks = 0;
  bool IsJoin = false;
};

constexpr unsigned MaxScanned = 24;

bool mentions(StringRef Name, std::initializer_list<StringLiteral> Words) {
  return any_of(Words, [&](StringRef Word) { return Name.contains(Word); });
}

bool isStringLiteral(const Value *V) {
  const auto *Global = dyn_cast<GlobalVariable>(V);
  return Global && Global->isConstant() && Global->hasPrivateLinkage() &&
         Global->getValueType()->isArrayTy();
}

class TraitFinder {
public:
  TraitFinder(const BlockGraph &Graph, const LoopForest &Loops)
      : Graph(Graph), Loops(Loops), Blocks(Graph.size()),
        Results(Graph.size()) {}

  std::vector<BlockTraits> run();

private:
  void findJoins();
  void scanCall(const CallBase &Call, BlockTraits &T);
  const Value *scan(unsigned Node, const Value *Result);
  const Value *followToReturn(unsigned Node);
  void visit(unsigned Node);

  const BlockGraph &Graph;
  const LoopForest &Loops;
  std::vector<BlockTraits> Blocks;
  std::vector<const Value *> Results;
  SmallDenseMap<const Function *, uint64_t, 16> CalleeMarks;
};

void TraitFinder::findJoins() {
  SmallVector<unsigned, 64> Predecessor(Graph.size(), LoopForest::None);
  for (unsigned Node : Loops.order()) {
    for (unsigned To : Graph.successors(Node)) {
      unsigned Other = std::exchange(Predecessor[To], Node);
      Blocks[To].IsJoin |= Other != LoopForest::None && Other != Node;
    }
  }
}

uint64_t marksOfCallee(const Function &Callee) {
  BlockTraits T;
  std::string Name = Callee.getName().take_front(48).lower();
  T.set(H::ErrorCall,
        mentions(Name, {"error", "fail", "fatal", "panic", "warn", "throw"}));
  T.set(H::GrowCall, mentions(Name, {"alloc", "grow", "resize"}));
  T.set(H::ColdCall, Callee.hasFnAttribute(Attribute::Cold));
  return T.Marks;
}

void TraitFinder::scanCall(const CallBase &Call, BlockTraits &T) {
  T.set(H::Call);
  T.set(H::Message, any_of(Call.args(), isStringLiteral));
  if (const Function *Callee = Call.getCalledFunction()) {
    auto [It, IsNew] = CalleeMarks.try_emplace(Callee);
    if (IsNew)
      It->second = marksOfCallee(*Callee);
    T.Marks |= It->second;
  }
}

const Value *TraitFinder::scan(unsigned Node, const Value *Result) {
  BlockTraits &T = Blocks[Node];
  unsigned Scanned = 0, Work = 0, Constants = 0;
  const Value *Stored = Result;
  for (const Instruction &I : *Graph.terminator(Node)->getParent()) {
    if (++Scanned > MaxScanned)
      break;
    if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      bool IsLocal = isa<AllocaInst>(Store->getPointerOperand());
      T.set(H::Store, !IsLocal);
      Constants += !IsLocal && isa<Constant>(Store->getValueOperand());
      Work += !IsLocal && !isa<Constant>(Store->getValueOperand());
      if (Store->getPointerOperand() == Result)
        Stored = Store->getValueOperand();
    } else if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      Work += !isa<AllocaInst>(Load->getPointerOperand());
    } else if (isRealCall(I)) {
      scanCall(cast<CallBase>(I), T);
      ++Work;
    } else {
      Work += isa<BinaryOperator, CmpInst, MemIntrinsic>(I);
    }
  }

  if (Work == 0 && Graph.degree(Node) == 1)
    T.set(Constants > 0 ? H::SetsConstant : H::Jump);
  return Stored;
}

const Value *TraitFinder::followToReturn(unsigned Node) {
  const Instruction *Terminator = Graph.terminator(Node);
  if (isa<ReturnInst>(Terminator)) {
    const Value *Result = cast<ReturnInst>(Terminator)->getReturnValue();
    const auto *Load = dyn_cast_or_null<LoadInst>(Result);
    return Load && isa<AllocaInst>(Load->getPointerOperand())
               ? Load->getPointerOperand()
               : Result;
  }
  const Value *Result = Results[Graph.successors(Node)[0]];
  const auto *Phi = dyn_cast_or_null<PHINode>(Result);
  constexpr unsigned MaxIncoming = 256; // The search is linear.
  if (!Phi || Phi->getNumIncomingValues() > MaxIncoming)
    return Result;
  int Index = Phi->getBasicBlockIndex(Terminator->getParent());
  return Index < 0 ? Result : Phi->getIncomingValue(Index);
}

void TraitFinder::visit(unsigned Node) {
  BlockTraits &T = Blocks[Node];
  const Instruction *Terminator = Graph.terminator(Node);
  ArrayRef<unsigned> Next = Graph.successors(Node);
  if (Next.size() == 2 && isa<InvokeInst>(Terminator))
    Next = Next.take_front();
  auto AllLeadTo = [&](H Fate) {
    return !Next.empty() &&
           all_of(Next, [&](unsigned To) { return Blocks[To].has(Fate); });
  };
  bool IsStraight = Next.size() == 1;

  T.set(H::Return, Next.empty() ? isa<ReturnInst>(Terminator)
                                : IsStraight && AllLeadTo(H::Return));
  T.set(H::NoReturn, Next.empty() ? !T.has(H::Return) : AllLeadTo(H::NoReturn));
  T.set(H::ColdCall, AllLeadTo(H::ColdCall));
  const Value *Result = T.has(H::Return) ? followToReturn(Node) : nullptr;
  Results[Node] = Result = scan(Node, Result);
  if (const auto *Code = dyn_cast_or_null<Constant>(Result))
    T.set(Code->isNullValue() ? H::ReturnsZero
          : isa<ConstantInt>(Code) && !Code->getType()->isIntegerTy(1) &&
                  cast<ConstantInt>(Code)->isNegative()
              ? H::ReturnsNegative
              : H::ReturnsConstant);

  T.set(H::Branches, Next.size() > 1);
  if (!IsStraight)
    return;
  if (Loops.isHeader(Next[0])) {
    T.set(Loops.contains(Next[0], Node) ? H::Continue : H::LoopHeader);
  } else if (!Blocks[Next[0]].IsJoin) {
    if (!Blocks[Next[0]].has(H::Jump))
      T.Marks &=
          ~(BlockTraits::bit(H::Jump) | BlockTraits::bit(H::SetsConstant));
    T.Marks |= Blocks[Next[0]].Marks & ~BlockTraits::bit(H::Jump);
  }
}

std::vector<BlockTraits> TraitFinder::run() {
  findJoins();
  for (unsigned Node : reverse(Loops.order().drop_front()))
    visit(Node);
  return std::move(Blocks);
}

class Estimator {
public:
  Estimator(const BlockGraph &Graph, const LoopForest &Loops)
      : Graph(Graph), Loops(Loops) {}

  Ballot poll(unsigned Node);
  void estimate(unsigned Node, MutableArrayRef<double> Probabilities);

private:
  bool isBackEdge(unsigned From, unsigned To) const {
    return Loops.isHeader(To) && Loops.contains(To, From);
  }
  std::optional<unsigned> innermostBackEdge(unsigned Node) const;
  void needTraits();
  bool pollDecisive(unsigned Node, const Condition &Test, Ballot &Result) const;
  void pollBranch(unsigned Node, Ballot &Result);
  void pollShape(unsigned Node, Ballot &Result) const;
  void pollSuccessor(unsigned Node, unsigned Successor, Ballot &Result) const;

  const BlockGraph &Graph;
  const LoopForest &Loops;
  std::vector<BlockTraits> Blocks; ///< Empty until a branch needs them.
};

constexpr double MinTrips = 0.01;

std::optional<unsigned> Estimator::innermostBackEdge(unsigned Node) const {
  ArrayRef<unsigned> Next = Graph.successors(Node);
  std::optional<unsigned> Best;
  for (unsigned I : seq<unsigned>(Next.size()))
    if (isBackEdge(Node, Next[I]) &&
        (!Best || Loops.contains(Next[*Best], Next[I])))
      Best = I;
  return Best;
}

void Estimator::needTraits() {
  if (Blocks.empty())
    Blocks = TraitFinder(Graph, Loops).run();
}

void Estimator::pollSuccessor(unsigned Node, unsigned Successor,
                              Ballot &Result) const {
  constexpr uint64_t Fates =
      BlockTraits::bit(H::NoReturn) | BlockTraits::bit(H::ColdCall) |
      BlockTraits::bit(H::Return) | BlockTraits::bit(H::ReturnsZero) |
      BlockTraits::bit(H::ReturnsNegative) |
      BlockTraits::bit(H::ReturnsConstant);
  unsigned To = Graph.successors(Node)[Successor];
  uint64_t Marks =
      Blocks[To].Marks & (Blocks[To].IsJoin ? Fates : ~uint64_t(0));
  unsigned Loop = Loops.innermost(Node);
  if (Loop != LoopForest::None && !Loops.contains(Loop, To))
    Result.add(H::LoopExit, Successor);
  for (; Marks; Marks &= Marks - 1)
    Result.add(H(countr_zero(Marks)), Successor);
}

void Estimator::pollShape(unsigned Node, Ballot &Result) const {
  ArrayRef<unsigned> Next = Graph.successors(Node);
  if (Blocks[Next[0]].IsJoin != Blocks[Next[1]].IsJoin) {
    unsigned Own = Blocks[Next[0]].IsJoin;
    bool SharesOutcome = Graph.degree(Next[Own]) == 2 &&
                         is_contained(Graph.successors(Next[Own]), Next[!Own]);
    Result.add(SharesOutcome ? H::NextTest : H::Then, Own);
    return;
  }
  const Instruction *Branch = Graph.terminator(Node);
  unsigned Then = Branch->getSuccessor(1) == Branch->getParent()->getNextNode();
  auto Leaves = [&](unsigned To) {
    return Blocks[To].has(H::Return) || Blocks[To].has(H::Continue) ||
           (Graph.degree(To) == 1 &&
            Loops.innermost(To) != Loops.innermost(Node));
  };
  if (Leaves(Next[Then]) && !Leaves(Next[!Then]))
    Result.add(H::EarlyOut, Then);
  else if (!Result.Votes.empty()) // Order alone is no evidence.
    Result.add(H::First, Then);
}

bool Estimator::pollDecisive(unsigned Node, const Condition &Test,
                             Ballot &Result) const {
  ArrayRef<unsigned> Next = Graph.successors(Node);
  if (unsigned Loop = Loops.innermost(Node);
      Loop != LoopForest::None &&
      Loops.contains(Loop, Next[0]) != Loops.contains(Loop, Next[1])) {
    Result.Stay = Loops.contains(Loop, Next[1]);
    Result.Trips = constantTrips(Test, Result.Stay,
                                 *Graph.terminator(Loop)->getParent(), Loops);
    if (Result.Trips)
      return true;
  }
  std::optional<unsigned> BackEdge = innermostBackEdge(Node);
  if (std::optional<bool> Value = Test.constantValue())
    Result.add(H::Constant, Test.successorIf(*Value));
  else if (Test.Expected)
    Result.add(H::Expected, *Test.Expected);
  else if (BackEdge && !Loops.contains(Next[*BackEdge], Next[!*BackEdge]))
    Result.add(H::LoopBranch, *BackEdge);
  return !Result.Votes.empty();
}

void Estimator::pollBranch(unsigned Node, Ballot &Result) {
  const auto &Branch = cast<BranchInst>(*Graph.terminator(Node));
  Condition Test(Branch);
  if (pollDecisive(Node, Test, Result))
    return;
  needTraits();
  ArrayRef<unsigned> Next = Graph.successors(Node);
  unsigned Loop = Loops.innermost(Node);
  bool IsLoopTest = Node == Loop || (Loop != LoopForest::None &&
                                     isa<PHINode>(Branch.getCondition()));
  for (unsigned Successor : {0, 1}) {
    if (IsLoopTest && !Loops.contains(Loop, Next[Successor])) {
      Result.add(H::LoopEnd, Successor);
      return;
    }
  }
  pollCondition(Test, Result);
  pollShape(Node, Result);
  for (unsigned Successor : {0, 1}) {
    if (!Blocks[Next[Successor]].IsJoin &&
        usesCompared(Test, *Branch.getSuccessor(Successor)))
      Result.add(H::Guard, Successor);
    pollSuccessor(Node, Successor, Result);
  }
}

Ballot Estimator::poll(unsigned Node) {
  Ballot Result;
  const Instruction *Terminator = Graph.terminator(Node);
  if (isa<InvokeInst>(Terminator)) {
    Result.add(H::Unwind, 1);
  } else if (isa<BranchInst>(Terminator)) {
    pollBranch(Node, Result);
  } else {
    needTraits();
    if (isa<SwitchInst>(Terminator))
      Result.add(H::Default, 0);
    for (unsigned Successor : seq(Graph.degree(Node)))
      pollSuccessor(Node, Successor, Result);
  }
  return Result;
}

void Estimator::estimate(unsigned Node, MutableArrayRef<double> Probabilities) {
  fill(Probabilities, 1.0);
  Ballot Result = poll(Node);
  if (Result.Trips)
    Probabilities[Result.Stay] = std::max(*Result.Trips, MinTrips);
  for (auto [By, Successor] : Result.Votes) {
    double Chance = Chances[to_underlying(By)];
    Probabilities[Successor] *= Chance / (1 - Chance);
  }
  normalize(Probabilities);
}

} // namespace

Frequencies estimate(const Function &F) {
  BlockGraph Graph(F);
  LoopForest Loops(Graph);
  Estimator Branches(Graph, Loops);
  return propagate(Graph, Loops,
                   [&](unsigned Node, MutableArrayRef<double> Out) {
                     Branches.estimate(Node, Out);
                   });
}

} // namespace rbc::frozen
