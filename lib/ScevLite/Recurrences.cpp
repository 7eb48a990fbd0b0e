// Finds the recurrence of a header phi x = phi(start, next) from next:
//
//   x + s       {start,+,s}                  s may itself be a recurrence
//   a*x         {start,*,a}
//   a*x + b     {start,+,(a-1)*start+b,*,a}  the differences are geometric
//   x op s      {start,op,s}
//   y           wrap(start,y)                y does not depend on x
//   back at start after n steps              periodic(start,...)
//
// In any other case x feeds its own step, and stays opaque.

#include "BackEdge.h"
#include "ConstantRun.h"
#include "rbc/ScevLite/ScevLite.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace rbc;

/// The longest periods found from constants, and from symbols.
static constexpr unsigned MaxConstantPeriod = 16, MaxSymbolicPeriod = 4;

/// The header phi that \p E is, as seen from inside its loop; else null.
static PHINode *asHeaderPhi(const Expr *E) {
  auto *Phi = dyn_cast_or_null<PHINode>(E->Val);
  return Phi && E->Scope && E->Scope->getHeader() == Phi->getParent() ? Phi
                                                                      : nullptr;
}

namespace rbc {

class PhiSolver {
  using Reading = ScevLite::Reading;

public:
  PhiSolver(ScevLite &SL, PHINode &Phi, Reading As)
      : SL(SL), A(SL.Exprs), Phi(Phi), L(*SL.loopOf(&Phi)), As(As) {}

  /// Null if the phi has no exact recurrence.
  const Expr *run() {
    const Expr *Next = nextOf(Phi);
    if (!Next)
      return nullptr;
    if (const Expr *Found = classify(Next))
      return Found;
    if (const Expr *Refined = assumeBackEdge(Next, L, SL); Refined != Next)
      if (const Expr *Found = classify(Refined))
        return Found;
    return As == Reading::Wrapping ? constantCycle() : nullptr;
  }

private:
  const Expr *classify(const Expr *Next) {
    const Expr *Self = SL.read(SL.opaque(&Phi), As);
    if (As != Reading::Wrapping)
      return additive(Self, Next);
    // Most phis that have no recurrence take a value from memory or a call.
    if (Next->contains([&](const Expr *E) {
          return E->Kind == ExprKind::Opaque && E->Scope == &L &&
                 !asHeaderPhi(E);
        }))
      return nullptr;
    for (auto Rule :
         {&PhiSolver::additive, &PhiSolver::symbolicCycle, &PhiSolver::linear,
          &PhiSolver::masked, &PhiSolver::repeated, &PhiSolver::wrapAround})
      if (const Expr *Found = (this->*Rule)(Self, Next))
        return Found;
    return nullptr;
  }

  const Expr *startOf(PHINode &P) {
    const Expr *Start = SL.meet(
        P, As, [&](const BasicBlock *From) { return !L.contains(From); });
    return Start && !Start->variesIn(L) ? Start : nullptr;
  }
  const Expr *nextOf(PHINode &P) {
    return SL.meet(P, As,
                   [&](const BasicBlock *From) { return L.contains(From); });
  }

  /// \p E with the loop's phis replaced, or null if anything opaque varies.
  const Expr *exactly(const Expr *E) {
    E = SL.solve(E, L);
    return E->Scope != &L || E->isExact() ? E : nullptr;
  }

  const Expr *chain(Operation Op, const Expr *Step) {
    Step = exactly(Step);
    const Expr *Start = Step ? startOf(Phi) : nullptr;
    return Start ? A.chain(Op, Start, Step, L) : nullptr;
  }

  const Expr *replace(const Expr *E, ArrayRef<const Expr *> From,
                      ArrayRef<const Expr *> To) {
    if (const auto *Found = find(From, E); Found != From.end())
      return To[Found - From.begin()];
    return A.mapOperands(
        E, [&](const Expr *Part) { return replace(Part, From, To); });
  }

  const Expr *additive(const Expr *Self, const Expr *Next) {
    const Expr *Step = A.subtract(Next, Self);
    return Step->contains(SL.opaque(&Phi)) ? nullptr
                                           : chain(Operation::Add, Step);
  }

  const Expr *linear(const Expr *Self, const Expr *Next) {
    const Expr *Offset = replace(Next, Self, A.constant(Self->Width, 0));
    const Expr *Ratio =
        A.subtract(replace(Next, Self, A.constant(Self->Width, 1)), Offset);
    if (Ratio->isZero() || Next != A.add(A.multiply(Ratio, Self), Offset))
      return nullptr;
    if (Offset->isZero())
      return chain(Operation::Mul, Ratio);
    const Expr *Start = startOf(Phi);
    if (!Start || Ratio->Scope == &L || Offset->Scope == &L)
      return nullptr;
    const Expr *FirstStep = A.subtract(replace(Next, Self, Start), Start);
    return A.chain(Operation::Add, Start,
                   A.chain(Operation::Mul, FirstStep, Ratio, L), L);
  }

  /// x = (x + s) & 255 counts in eight bits.
  const Expr *masked(const Expr *Self, const Expr *Next) {
    if (!Next->isExtension())
      return nullptr;
    const Expr *Low = Next->Operands[0];
    const Expr *Step = exactly(A.subtract(Low, A.truncate(Self, Low->Width)));
    const Expr *Start = Step ? startOf(Phi) : nullptr;
    if (!Start)
      return nullptr;
    auto Widen = [&](const Expr *E) {
      return A.extend(E, Next->Width, Next->Kind == ExprKind::SignExtend);
    };
    const Expr *LowStart = A.truncate(Start, Low->Width);
    const Expr *Counter = A.chain(Operation::Add, LowStart, Step, L);
    return Widen(LowStart) == Start
               ? Widen(Counter)
               : A.wrapAround(Start, Widen(A.add(Counter, Step)), L);
  }

  const Expr *repeated(const Expr *Self, const Expr *Next) {
    if (Next->Kind != ExprKind::Binary)
      return nullptr;
    if (Next->Operands[0] == Self)
      return chain(Next->Op, Next->Operands[1]);
    bool Commutes = Next->Op >= Operation::And;
    return Commutes && Next->Operands[1] == Self
               ? chain(Next->Op, Next->Operands[0])
               : nullptr;
  }

  const Expr *wrapAround(const Expr *, const Expr *Next) {
    const Expr *Rest = exactly(Next);
    const Expr *Start = Rest ? startOf(Phi) : nullptr;
    return Start ? A.wrapAround(Start, Rest, L) : nullptr;
  }

  /// Flip-flops and rotations: x = c - x, x = x ^ c, swap(x, y).
  const Expr *symbolicCycle(const Expr *Self, const Expr *) {
    SmallVector<const Expr *, MaxSymbolicPeriod> Phis = {Self}, Starts, Nexts;
    for (unsigned I = 0; I != Phis.size(); ++I) {
      PHINode *P = asHeaderPhi(Phis[I]);
      if (!P || I == MaxSymbolicPeriod || !Nexts.emplace_back(nextOf(*P)) ||
          !Starts.emplace_back(startOf(*P)))
        return nullptr;
      Nexts.back()->contains([&](const Expr *E) {
        if (E->Kind == ExprKind::Opaque && E->Scope == &L &&
            !is_contained(Phis, E))
          Phis.push_back(E);
        return false;
      });
    }
    SmallVector<const Expr *, MaxSymbolicPeriod> Values, State = Starts;
    while (Values.size() != MaxSymbolicPeriod) {
      if (any_of(State,
                 [](const Expr *E) { return E->Size > ScevLite::MaxSize; }))
        break;
      Values.push_back(State[0]);
      State = map_to_vector<MaxSymbolicPeriod>(
          Nexts, [&](const Expr *Next) { return replace(Next, Phis, State); });
      if (State == Starts)
        return A.periodic(Values, L);
    }
    return nullptr;
  }

  /// Ring counters: x = (x + 1) % 5, x = x == 2 ? 0 : x + 1.
  const Expr *constantCycle() {
    ConstantRun Run(&Phi, L);
    SmallVector<const Expr *, MaxConstantPeriod> Values;
    while (ConstantInt *Value = Run.next()) {
      Values.push_back(SL.symbolic(Value));
      if (Run.isBackAtStart())
        return A.periodic(Values, L);
      if (Values.size() == MaxConstantPeriod)
        break;
    }
    return nullptr;
  }

  ScevLite &SL;
  Algebra &A;
  PHINode &Phi;
  const Loop &L;
  Reading As;
};

} // namespace rbc

const Expr *ScevLite::recurrence(PHINode &Phi, Reading As) {
  if (Nesting >= MaxNesting)
    return nullptr;
  // A phi that feeds its own step finds null here.
  if (auto [Known, IsNew] = Recurrences.try_emplace({&Phi, As}); !IsNew)
    return Known->second;
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  const Expr *Found = PhiSolver(*this, Phi, As).run();
  return Recurrences[{&Phi, As}] =
             Found && Found->Size <= MaxSize ? Found : nullptr;
}

const Expr *ScevLite::replacePhi(const Expr *E) {
  PHINode *Phi = asHeaderPhi(E->isExtension() ? E->Operands[0] : E);
  if (!Phi)
    return nullptr;
  if (!E->isExtension())
    return recurrence(*Phi, Reading::Wrapping);
  const Expr *Integer =
      recurrence(*Phi, E->Kind == ExprKind::SignExtend ? Reading::Signed
                                                       : Reading::Unsigned);
  return Integer ? Exprs.truncate(Integer, E->Width) : nullptr;
}

const Expr *ScevLite::solve(const Expr *E, const Loop &L) {
  if (E->Scope != &L || E->isExact())
    return E;
  if (const Expr *Recurrence = replacePhi(E))
    return Recurrence;
  const Expr *Solved =
      Exprs.mapOperands(E, [&](const Expr *Part) { return solve(Part, L); });
  return Solved->Size <= MaxSize ? Solved : E;
}

/// A phi or select whose choices are spelled differently may still be one
/// chain.
const Expr *ScevLite::resolveMerge(const Expr *E) {
  auto *Merge = dyn_cast<Instruction>(E->Val);
  if (!isa_and_nonnull<PHINode, SelectInst>(Merge) || asHeaderPhi(E) ||
      loopOf(Merge) != E->Scope)
    return E;
  const Expr *Common = nullptr;
  for (Value *Choice : drop_begin(Merge->operands(), isa<SelectInst>(Merge))) {
    const Expr *Chain = getAt(Choice, E->Scope);
    if (!Chain->isRecurrence() || (Common && Chain != Common))
      return E;
    Common = Chain;
  }
  return Common;
}

const Expr *ScevLite::resolve(const Expr *E) {
  if (!E->Scope || Nesting >= MaxNesting)
    return E;
  if (auto [Known, IsNew] = Resolved.try_emplace(E, E); !IsNew)
    return Known->second;
  SaveAndRestore Deeper(Nesting, Nesting + 1);
  auto ResolvePart = [&](const Expr *Part) { return resolve(Part); };
  const Expr *Result;
  if (const Expr *Recurrence = replacePhi(E))
    Result = resolve(Recurrence);
  else if (E->Kind == ExprKind::Opaque)
    Result = resolveMerge(E);
  else if (const Expr *Quotient = divideChain(E))
    Result = Quotient;
  else
    Result = distributeExtension(Exprs.mapOperands(E, ResolvePart));
  return Resolved[E] = Result->Size <= MaxSize ? Result : E;
}
