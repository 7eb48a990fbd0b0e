// What a call observes, what it writes, and what is known of its result.

#include "Explorer.h"
#include "KnownSymbols.h"
#include "Rules.h"
#include "rbc/Options/Tuning.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace rbc;

bool Explorer::callIntrinsic(IntrinsicInst &Call, ArrayRef<Term *> Passed) {
  if (isa<AssumeInst>(Call)) {
    // The optimiser may find more in it, or find it false.
    IsProven = false;
    return Path.assume(Passed[0]);
  }
  std::optional<unsigned> Bits = bitsOf(Call.getType());
  if (auto *Choice = dyn_cast<MinMaxIntrinsic>(&Call); Choice && Bits) {
    Values[&Call] = Path.operation(
        Instruction::Select, *Bits,
        Path.compare(Choice->getPredicate(), Passed[0], Passed[1]), Passed[0],
        Passed[1]);
  } else if (isa<MemIntrinsic>(Call)) {
    // What is copied from an input is an input.
    Term *Source = Passed[1]->object();
    bool IsOpaque =
        isa<MemTransferInst>(Call) && (Source->Varies || Source->IsCaptured);
    if (IsOpaque)
      Path.record({Event::Escape, Passed[0]->object()});
    else
      Path.storeUnknown(Passed[0], Passed[2]->Kind == Term::Number
                                       ? Passed[2]->Value
                                       : SymbolicPath::RestOfObject);
  } else if (isa<VAStartInst>(Call)) {
    Path.record({Event::Escape, Passed[0]->object()});
  } else if (isa<WithOverflowInst>(Call)) {
    if (any_of(Passed, [](Term *T) { return T->Kind == Term::Input; }))
      Values[&Call] = inputFor(Call);
  } else if (!Call.isAssumeLikeIntrinsic() && !Call.getType()->isVoidTy()) {
    Values[&Call] = approximate(Call);
  }
  return !Call.doesNotReturn();
}

void Explorer::callOutside(CallBase &Call, ArrayRef<Term *> Passed,
                           bool Observes) {
  for (Term *T : Passed)
    if (Observes || T->Varies ||
        isa_and_nonnull<GlobalVariable>(T->object()->Symbol))
      markLive(T);
  observeStores(Observes || Call.mayWriteToMemory() ? Passed
                                                    : ArrayRef<Term *>());
  if (!Call.mayWriteToMemory())
    return;
  Path.record({Event::OutsideCall});
  for (Term *T : Passed)
    if (T->object()->isLocalObject())
      Path.record({Event::Escape, T->object()});
}

bool Explorer::callDefinition(CallBase &Call, Arguments Passed) {
  auto &Callee = *cast<Function>(Call.getCalledOperand());
  // Stock may find an argument to be constant, or judge a small callee
  // otherwise, and then inline it.
  bool IsSmall = !Callee.hasFnAttribute(Attribute::NoInline) &&
                 !hasMoreInstructionsThan(Callee, tuning::MarginalInlineSize);
  // A C99 inline function often has no definition at all.
  bool MayFold = Callee.isDeclarationForLinker() &&
                 (IsSmall || !Callee.getName().starts_with("_Z"));
  Arguments Inputs(Callee.arg_size());
  for (auto [Operand, T, Input] : zip(Call.args(), Passed, Inputs)) {
    bool IsSecretlyKnown =
        !isa<Constant>(Operand) && !T->Varies && !T->object()->isLocalObject();
    if ((IsSecretlyKnown &&
         (T->Kind == Term::Number || !isNeverInlined(Callee))) ||
        (IsSmall && Callee.hasLocalLinkage() && !T->Varies &&
         !T->object()->IsCaptured)) {
      MayFold |= IsSecretlyKnown;
      Input = T->object()->isLocalObject() || T->Kind == Term::Unknown
                  ? Path.unknown()
                  : T;
    }
  }
  if (Call.getFunctionType() != Callee.getFunctionType())
    return true;
  uint64_t ApproximateArguments = 0;
  for (auto [Index, T] : enumerate(Passed))
    if (T->IsApproximate || T->Kind != Term::Input)
      ApproximateArguments |= 1ULL << Index % 64;
  if (!Callee.isDeclarationForLinker())
    reach(Callee, std::move(Inputs), ApproximateArguments);
  else if (!MayFold)
    markLive(Callee);
  if (!MayFold) {
    // It need not use its arguments as much as outside code would.
    SaveAndRestore Guard(IsProven, false);
    callOutside(Call, Passed, /*Observes=*/!IsSmall);
    if (Call.mayReadFromMemory() ||
        any_of(Passed, [](Term *T) { return T->Varies; }))
      Values[&Call] = inputFor(Call);
  }
  for (BasicBlock &BB : reverse(Callee))
    if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator())) {
      // The optimiser sees through a function that hands an argument back.
      if (auto *Same = dyn_cast_or_null<Argument>(Return->getReturnValue()))
        Values[&Call] = Passed[Same->getArgNo()];
      return true;
    }
  return false;
}

Term *Explorer::firstByte(Term *String) {
  Event Access = SymbolicPath::access(Event::Load, String, 1);
  if (!(Access.Value = Path.contents(Access)))
    Access.Value = Path.input(ConstantRange::getFull(8));
  Path.record(Access);
  return Access.Value;
}

/// The optimiser knows what the library's functions do.
void Explorer::callLibrary(CallBase &Call, LibFunc Known,
                           ArrayRef<Term *> Passed) {
  if (isAllocationFn(&Call, &Library)) {
    // Stock removes an allocation only if it does not escape.
    Values[&Call] =
        PointerMayBeCaptured(&Call, /*ReturnCaptures=*/true) &&
                any_of(Call.users(),
                       [&](User *U) {
                         return !isa<CmpInst>(U) &&
                                getLoadStorePointerOperand(U) != &Call;
                       })
            ? inputFor(Call)
            : Path.address(nullptr);
    return;
  }
  if (getFreedOperand(&Call, &Library))
    return;
  Function &Callee = *cast<Function>(Call.getCalledOperand());
  bool Varies =
      any_of(Passed, [](Term *T) { return T->Varies; }) &&
      SmallPtrSet<Term *, 4>(from_range, Passed).size() == Passed.size() &&
      none_of(Passed, [](Term *T) {
        return (T->Kind == Term::Unknown && !T->Varies) || T->isZero();
      });
  if (Call.getType()->isFloatingPointTy() && !isInCLibrary(Callee)) {
    // It may set errno. These three often become instructions all the same.
    StringRef Name = Callee.getName();
    Found.UsesLibm |= Varies && Call.mayWriteToMemory() &&
                      Call.getArgOperand(0)->getType()->isFloatingPointTy() &&
                      !Name.starts_with("pow") && !Name.starts_with("sqrt") &&
                      !Name.starts_with("exp2");
  } else if (Call.onlyReadsMemory()) {
    // The call is live only if its result is used.
    Varies |= !Call.onlyAccessesArgMemory();
  } else if (Call.onlyAccessesArgMemory() || Known == LibFunc_sprintf ||
             Known == LibFunc_snprintf) {
    // It may turn into stores, and they may be dead.
    Term *Target = Passed.empty() ? Path.unknown() : Passed.front();
    if (Varies)
      Path.record({Event::Escape, Target->object()});
    else
      Path.storeUnknown(Target);
  } else if (Known != LibFunc_cxa_atexit && Known != LibFunc_atexit) {
    markLive(Callee);
    callOutside(Call, Passed);
    Found.Effectful.insert(Current.F);
    Unproven.erase(Current.F);
    Varies = true;
  }
  // The optimiser knows that a string is empty only if its first byte is 0.
  if (Varies && Known == LibFunc_strlen)
    Values[&Call] = Path.operation(Instruction::ZExt, *bitsOf(Call.getType()),
                                   firstByte(Passed[0]));
  else if (Varies)
    Values[&Call] = inputFor(Call, isInCLibrary(Callee) ? nullptr : &Callee);
}

bool Explorer::call(CallBase &Call) {
  Arguments Passed;
  for (Value *Operand : Call.args())
    Passed.push_back(termOf(Operand));
  LibFunc Known;
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  bool IsKnown = Callee &&
                 Call.getFunctionType() == Callee->getFunctionType() &&
                 Library.getLibFunc(*Callee, Known);
  for (auto [Index, Operand] : enumerate(Call.args()))
    if (Operand->getType()->isPointerTy() && !isa<Constant>(Operand) &&
        ((IsKnown && Call.onlyAccessesArgMemory()) ||
         Call.paramHasNonNullAttr(Index, /*AllowUndefOrPoison=*/true)) &&
        !assumeValid(Operand))
      return false;

  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return callIntrinsic(*Intrinsic, Passed);
  if (Callee && !Callee->isDeclaration() && !Callee->isInterposable())
    return callDefinition(Call, Passed) && !Call.doesNotReturn();
  Term *Target = termOf(Call.getCalledOperand());
  if (IsKnown && Callee->isDeclaration()) {
    callLibrary(Call, Known, Passed);
  } else if (Call.isInlineAsm()) {
    Values[&Call] = inputFor(Call);
    if (Call.mayWriteToMemory())
      callOutside(Call, Passed);
  } else if (!Callee && (!Target->Varies || Target->is(Instruction::Select))) {
    Path.record({Event::OutsideCall});
  } else {
    Values[&Call] = outsideInput(Call, Call.mayWriteToMemory(), Callee);
    if (Call.mayWriteToMemory()) {
      markLive(Target);
      callOutside(Call, Passed);
      Found.Effectful.insert(Current.F);
      Unproven.erase(Current.F);
    }
  }
  return !Call.doesNotReturn();
}
