// Runs random loops, and compares every value, range, trip count and exit value
// with the prediction.

#include "GeneratedFunction.h"
#include "rbc/ScevLite/ScevLite.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

namespace {

constexpr unsigned MaxBlocks = 1200;

/// Loops over a few variables of one width, mostly narrow so that they wrap.
class RandomLoops : public GeneratedFunction {
public:
  explicit RandomLoops(unsigned Seed) : GeneratedFunction(Seed) {
    Ty = B.getIntNTy(pick({4, 5, 8, 8, 8, 32, 64}));
    MakesPromises = below(2);
    start(B.getInt64Ty(), {Ty, Ty, Ty});
    if (MakesPromises && below(2))
      F->setMustProgress();
    for (unsigned I = 0, E = 1 + below(3); I != E; ++I)
      Variables.push_back(newVariable(invariant()));
    for (unsigned I = 0, E = pick({1, 1, 2}); I != E; ++I)
      loop(0);
    Value *Hash = B.getInt64(0);
    for (AllocaInst *Variable : Variables)
      Hash = B.CreateAdd(B.CreateMul(Hash, B.getInt64(1001)),
                         widen(read(Variable), below(2)));
    B.CreateRet(Hash);
    runPasses(pick({"mem2reg,dce", "mem2reg,early-cse,simplifycfg",
                    "mem2reg,early-cse,loop(loop-rotate)"}));
  }

  uint64_t number() {
    uint64_t Half = uint64_t(1) << (Ty->getBitWidth() - 1);
    return pick<uint64_t>({0, 0, 0, Half}) +
           pick<int>({0, 1, 2, 3, -1, -2, int(below(24))});
  }
  std::vector<uint64_t> input() { return {number(), number(), number()}; }

  /// Whether flags or attributes may make a run that has not ended undefined.
  bool MakesPromises;

private:
  Value *constant(uint64_t Bits) {
    return B.getInt(APInt(64, Bits).trunc(Ty->getBitWidth()));
  }
  Value *invariant() {
    return below(2) ? constant(number()) : F->getArg(below(3));
  }
  AllocaInst *anyVariable() { return Variables[below(Variables.size())]; }
  Value *operand() { return below(3) ? invariant() : read(anyVariable()); }
  Value *widen(Value *V, bool Signed) {
    return B.CreateIntCast(V, B.getInt64Ty(), Signed);
  }

  Value *apply(Instruction::BinaryOps Op, Value *X, Value *Y) {
    auto *I = cast<Instruction>(B.CreateBinOp(Op, X, Y));
    if (MakesPromises && isa<OverflowingBinaryOperator>(I)) {
      I->setHasNoSignedWrap(below(2));
      I->setHasNoUnsignedWrap(below(5) == 0);
    }
    return I;
  }

  Value *compare(Value *X, Value *Y) {
    auto Predicate = CmpInst::Predicate(CmpInst::ICMP_EQ + below(10));
    if (below(5) == 0) {
      X = widen(X, below(2));
      Y = below(2) ? widen(Y, below(2)) : B.getInt64(below(300));
    }
    return below(4) ? B.CreateICmp(Predicate, X, Y)
                    : B.CreateICmp(Predicate, Y, X);
  }

  Value *update(Value *X) {
    using I = Instruction;
    switch (below(12)) {
    case 0:
      return read(anyVariable());
    case 1:
      return apply(I::Sub, invariant(), X);
    case 2:
      return apply(
          pick({I::Shl, I::LShr, I::AShr, I::UDiv, I::SDiv, I::URem, I::SRem}),
          X, constant(1 + below(3)));
    case 3:
      return apply(pick({I::Mul, I::Mul, I::Xor, I::And, I::Or, I::LShr}), X,
                   operand());
    case 4:
      return update(update(X));
    case 5:
      return B.CreateIntCast(B.CreateTrunc(update(X), B.getIntNTy(3)), Ty,
                             below(2));
    case 6: {
      Value *Y = operand();
      return B.CreateSelect(compare(X, Y), X, Y);
    }
    case 7: {
      Value *Y = read(anyVariable());
      return apply(I::Add, X, apply(I::Mul, Y, operand()));
    }
    default:
      return apply(pick({I::Add, I::Add, I::Sub}), X, operand());
    }
  }

  void assign() {
    AllocaInst *Variable = anyVariable();
    B.CreateStore(update(read(Variable)), Variable);
  }

  void statement(unsigned Depth, BasicBlock *After) {
    unsigned Kind = below(10);
    if (Kind == 0 && Depth < 2)
      return loop(Depth + 1);
    if (Kind > 3)
      return assign();
    Value *X = read(anyVariable());
    Value *Condition = compare(X, operand());
    if (Kind == 1)
      return emitIf(
          Condition, [&] { assign(); }, [&] { below(2) ? assign() : void(); });
    if (Kind == 3) {
      // A break by way of a flag, as Clang writes one out of a scope.
      AllocaInst *Flag = newVariable(B.getInt32(0));
      auto Break = [&] {
        assign();
        B.CreateStore(B.getInt32(pick({1, 1, 2})), Flag);
      };
      emitIf(Condition, Break, [] {});
      Condition = B.CreateICmpEQ(read(Flag), B.getInt32(1));
    }
    BasicBlock *Rest = newBlock();
    B.CreateCondBr(Condition, After, Rest);
    B.SetInsertPoint(Rest);
  }

  void loop(unsigned Depth) {
    AllocaInst *Counter = newVariable(operand());
    Variables.push_back(Counter);
    Value *Limit = operand();
    auto Condition = [&] {
      Value *Test = compare(read(Counter), Limit);
      if (below(8))
        return Test;
      Value *X = read(anyVariable());
      return B.CreateLogicalAnd(Test, compare(X, invariant()));
    };
    emitLoop(below(2), Condition, [&](BasicBlock *After) {
      size_t InScope = Variables.size();
      for (unsigned I = below(4); I; --I)
        statement(Depth, After);
      Variables.truncate(InScope);
      Value *X = read(Counter);
      B.CreateStore(
          below(4) ? apply(Instruction::Add, X,
                           constant(pick({1, 1, 1, -1, -1, 2, 3, 4, -2, 6})))
                   : update(X),
          Counter);
    });
  }

  IntegerType *Ty;
  SmallVector<AllocaInst *> Variables;
};

struct Tally {
  unsigned Recurrences = 0, Counts = 0, Steps = 0;
};

class CheckedRun : public Interpreter {
public:
  CheckedRun(Function &F, ScevLite &SL, Tally &Checked)
      : Interpreter(F, SL.getLoopInfo()), SL(SL), Checked(Checked) {}

  std::string Failure;

private:
  /// Evaluates recurrences by their definitions. Null if an operand is poison.
  const Expr *evaluate(const Expr *E) {
    Algebra &A = SL.getAlgebra();
    if (E->Kind == ExprKind::Opaque) {
      ConstantInt *Value = valueOf(E->Val);
      return Value ? A.constant(E->Width, Value->getZExtValue()) : nullptr;
    }
    if (!E->isRecurrence())
      return A.mapOperands(E, [&](const Expr *Part) { return evaluate(Part); });
    uint64_t Now = Iterations[E->Scope];
    auto At = [&](const Expr *Part, uint64_t Iteration) {
      Iterations[E->Scope] = Iteration;
      const Expr *Value = evaluate(Part);
      Iterations[E->Scope] = Now;
      return Value;
    };
    if (E->Kind == ExprKind::Periodic)
      return evaluate(E->Operands[Now % E->Operands.size()]);
    if (E->Kind == ExprKind::WrapAround && Now)
      return At(E->Operands[1], Now - 1);
    const Expr *Value = evaluate(E->start());
    for (uint64_t I = 0; Value && I != Now; ++I) {
      const Expr *Step = At(E->step(), I);
      Value = Step ? A.binary(E->Op, Value, Step) : nullptr;
    }
    return Value;
  }

  void expect(bool Holds, StringRef What, const Value &Subject, const Expr *E) {
    if (Holds || !Failure.empty())
      return;
    raw_string_ostream OS(Failure);
    ModuleSlotTracker Slots(F.getParent());
    Slots.incorporateFunction(F);
    OS << "wrong " << What << " of " << Subject.getNameOrAsOperand() << ": ";
    if (E)
      E->print(OS, Slots);
  }

  void checkStep(PHINode &Phi, const APInt &Now, bool IsFirst) {
    std::optional<StepBounds> Bounds = SL.getStepBounds(Phi);
    APInt Before = std::exchange(Previous[&Phi], Now);
    if (!Bounds || IsFirst)
      return;
    ++Checked.Steps;
    expect(Bounds->Step.truncate(Now.getBitWidth()).contains(Now - Before) &&
               (!Bounds->isIncreasing() || Now.sge(Before)) &&
               (!Bounds->isDecreasing() || Now.sle(Before)) &&
               (!Bounds->NoUnsignedWrap || Now.uge(Before)),
           "step", Phi, nullptr);
  }

  void executed(Instruction &I) override {
    const Loop *L = LI.getLoopFor(I.getParent());
    uint64_t Iteration = L ? Iterations[L] : 0;
    if (L && &I == &L->getHeader()->front())
      expect(Iteration <=
                 SL.getBackedgeCount(*L).ConstantMax.value_or(Iteration),
             "maximum count", *L->getHeader(), nullptr);
    ConstantInt *Actual = valueOf(&I);
    if (!Actual)
      return;
    const Expr *E = SL.get(&I);
    expect(SL.getRange(&I).contains(Actual->getValue()), "range", I, E);
    if (auto *Phi = dyn_cast<PHINode>(&I))
      checkStep(*Phi, Actual->getValue(), Iteration == 0);
    // Evaluation takes time in proportion to a power of the iteration.
    if (Iteration > 8 && (Iteration % 43 || E->Size > 3))
      return;
    if (const Expr *Predicted = evaluate(E)) {
      Checked.Recurrences += E->isRecurrence();
      expect(Predicted->Bits == Actual->getZExtValue(), "value", I, E);
    }
  }

  void leaving(const Loop &L) override {
    BackedgeCount Count = SL.getBackedgeCount(L);
    const Expr *Bound =
        Count.SymbolicMax ? evaluate(Count.SymbolicMax) : nullptr;
    if (!Bound)
      return;
    ++Checked.Counts;
    expect(Count.Exact ? Iterations[&L] == Bound->Bits
                       : Iterations[&L] <= Bound->Bits,
           "count", *L.getHeader(), Count.SymbolicMax);
  }

  ScevLite &SL;
  Tally &Checked;
  DenseMap<PHINode *, APInt> Previous;
};

TEST(ScevLiteProperty, PredictionsMatchRuns) {
  Tally Checked;
  for (unsigned Seed = 0; Seed != numberOfSeeds(500); ++Seed) {
    RandomLoops Program(Seed);
    DominatorTree DT(*Program.F);
    LoopInfo LI(DT);
    ScevLite SL(*Program.F, LI, DT);
    for (unsigned Try = 0; Try != 4; ++Try) {
      std::vector<uint64_t> Input = Program.input();
      CheckedRun Run(*Program.F, SL, Checked);
      if (Run.run(Input, MaxBlocks) != Interpreter::Outcome::Returned &&
          Program.MakesPromises)
        continue;
      ASSERT_EQ(Run.Failure, "") << "seed " << Seed << ", input "
                                 << testing::PrintToString(Input) << '\n'
                                 << Program.text();
    }
  }
  EXPECT_GT(Checked.Recurrences, 10000u);
  EXPECT_GT(Checked.Counts, 500u);
  EXPECT_GT(Checked.Steps, 10000u);
}

TEST(ScevLiteProperty, ScalarTransformsKeepResults) {
  unsigned Folded = 0, Replaced = 0;
  for (unsigned Seed = 0; Seed != numberOfSeeds(500) && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    RandomLoops Program(~Seed);
    std::vector<uint64_t> Inputs[] = {Program.input(), Program.input(),
                                      Program.input()};
    Folded += Program.expectSameAfter("scev-lite-fold", Inputs, MaxBlocks);
    Replaced += Program.expectSameAfter(
        "scev-lite-exit-values,verify<domtree>,verify<loops>", Inputs,
        MaxBlocks);
  }
  EXPECT_GT(Folded, 30u);
  EXPECT_GT(Replaced, 100u);
}

} // namespace
