#include "BlockTraits.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace rbc;

using H = Heuristic;

/// How far into a block to look. More tells little, and costs cache misses.
constexpr unsigned MaxScanned = 24;

Contents &Contents::operator+=(const Contents &More) {
  Size = SaturatingAdd(Size, More.Size);
  HasLoop |= More.HasLoop;
  HasCall |= More.HasCall;
  HasReturn |= More.HasReturn;
  HasDeadEnd |= More.HasDeadEnd;
  HasRecursion |= More.HasRecursion;
  HasFloats |= More.HasFloats;
  return *this;
}

bool rbc::mentions(StringRef Name, std::initializer_list<StringLiteral> Words) {
  return any_of(Words, [&](StringRef Word) { return Name.contains(Word); });
}

static bool isStringLiteral(const Value *V) {
  const auto *Global = dyn_cast<GlobalVariable>(V);
  return Global && Global->isConstant() && Global->hasPrivateLinkage() &&
         Global->getValueType()->isArrayTy();
}

namespace {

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
  /// For a block that must return: the value or variable that is returned.
  std::vector<const Value *> Results;
  SmallDenseMap<const Function *, uint64_t, 16> CalleeMarks;
};

} // namespace

void TraitFinder::findJoins() {
  for (unsigned Node : Loops.order()) {
    for (unsigned To : Graph.successors(Node)) {
      unsigned Other = std::exchange(Blocks[To].Predecessor, Node);
      Blocks[To].IsJoin |= Other != LoopForest::None && Other != Node;
    }
  }
}

static uint64_t marksOfCallee(const Function &Callee) {
  BlockTraits T;
  // In a mangled name, the first characters are the function's own.
  std::string Name = Callee.getName().take_front(48).lower();
  T.set(H::ErrorCall,
        mentions(Name, {"error", "fail", "fatal", "panic", "warn", "throw"}));
  T.set(H::GrowCall, mentions(Name, {"alloc", "grow", "resize"}));
  T.set(H::ColdCall, Callee.hasFnAttribute(Attribute::Cold));
  return T.Marks;
}

void TraitFinder::scanCall(const CallBase &Call, BlockTraits &T) {
  T.set(H::Call);
  T.Exclusive.HasCall = true;
  T.Exclusive.HasRecursion |= Call.getCalledOperand() == Call.getFunction();
  T.set(H::Message, any_of(Call.args(), isStringLiteral));
  if (const Function *Callee = Call.getCalledFunction()) {
    auto [It, IsNew] = CalleeMarks.try_emplace(Callee);
    if (IsNew)
      It->second = marksOfCallee(*Callee);
    T.Marks |= It->second;
  }
}

/// Returns what the block stores to \p Result, or else \p Result.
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
      T.Exclusive.HasFloats |= I.getType()->isFloatingPointTy();
    }
  }
  T.Exclusive.Size = Work + Constants;

  if (Work == 0 && Graph.degree(Node) == 1)
    T.set(Constants > 0 ? H::SetsConstant : H::Jump);
  return Stored;
}

/// What is returned, as seen from the end of a block that must return.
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
  auto AllLeadTo = [&](Heuristic Destination) {
    return !Next.empty() && all_of(Next, [&](unsigned To) {
      return Blocks[To].has(Destination);
    });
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

  T.Exclusive.HasLoop = Loops.isHeader(Node);
  T.Exclusive.HasReturn = T.has(H::Return);
  T.Exclusive.HasDeadEnd = T.has(H::NoReturn) || T.has(H::ErrorCall);
  for (auto [Index, To] : enumerate(Next))
    if ((Loops.isHeader(To) ? !Loops.contains(To, Node) : !Blocks[To].IsJoin) &&
        (Index == 0 || To != Next[Index - 1]))
      T.Exclusive += Blocks[To].Exclusive;

  T.set(H::Branches, Next.size() > 1);
  if (!IsStraight)
    return;
  if (Loops.isHeader(Next[0])) {
    T.set(Loops.contains(Next[0], Node) ? H::Continue : H::LoopHeader);
  } else if (!Blocks[Next[0]].IsJoin) {
    // The two are as good as one block.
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

std::vector<BlockTraits> rbc::findTraits(const BlockGraph &Graph,
                                         const LoopForest &Loops) {
  return TraitFinder(Graph, Loops).run();
}
