// Emits the strips of a nest, and the tests that lead to them:
//
//   test       are there enough iterations, and are the rows long enough?
//   bounds     the least and greatest address of each write, in the first lane
//   conflicts  does another access come near those?
//   strips     the vector loop
//   remainder  the original loop; a failed test leads straight here
//
// `bounds` and `conflicts` are copies of the first iteration's control flow and
// addresses, without its work. So they need no formula for an address, and also
// serve matrices that are arrays of pointers to rows. Every other iteration
// uses the same addresses plus a stride.

#include "Expander.h"
#include "NestVersioning.h"
#include "StripMinedNest.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace rbc;

namespace {

/// One copy of the outer loop's body.
struct Iteration {
  Value *operator[](Value *V) const { return Copies.lookup_or(V, V); }
  BasicBlock *operator[](BasicBlock *BB) const {
    return cast<BasicBlock>(Copies.at(BB));
  }

  DenseMap<Value *, Value *> Copies;
};

class StripMiner {
  using Access = StripPlan::Access;

public:
  explicit StripMiner(const StripPlan &Plan)
      : Plan(Plan), Outer(*Plan.Outer), Header(*Outer.getHeader()),
        Entry(*Outer.getLoopPredecessor()), B(Header.getContext()) {}

  void run();

private:
  BasicBlock *newBlock(const Twine &Name) {
    return BasicBlock::Create(B.getContext(), "strip." + Name,
                              Header.getParent(), &Header);
  }
  const Access &accessOf(Instruction &I) const {
    return Plan.Accesses[Plan.AccessOf.at(&I)];
  }
  Value *advance(Value *Start, int64_t Step, Value *Iterations);
  void copyIteration(Iteration &Copy, StringRef Name,
                     function_ref<bool(Instruction &)> Keep,
                     function_ref<void(Instruction &)> Visit);
  void inspect(StringRef Name,
               function_ref<void(unsigned Access, Value *Address)> Visit);
  Value *emitTest();
  Value *emitConflict(const Access &Write, Value *Low, Value *High,
                      const Access &Other, Value *Address);
  void emitAliasChecks();
  Value *vectorOf(Value *V);
  Value *widenAccess(Instruction &I);
  Value *widen(Instruction &I);
  void emitStrips();

  const StripPlan &Plan;
  Loop &Outer;
  BasicBlock &Header, &Entry;
  IRBuilder<> B;
  BasicBlock *Skip = nullptr, *Remainder = nullptr;
  /// How many iterations the strips cover.
  Value *Covered = nullptr;
  SmallDenseMap<PHINode *, Value *> Starts;
  SmallDenseMap<const Expr *, Value *> Strides;
  SmallVector<AllocaInst *> Variables;
  Iteration FirstLane;
  DenseMap<Value *, Value *> Vectors;
};

} // namespace

Value *StripMiner::advance(Value *Start, int64_t Step, Value *Iterations) {
  Value *Offset = B.CreateMul(Iterations, B.getInt64(Step));
  return Start->getType()->isPointerTy()
             ? B.CreatePtrAdd(Start, Offset)
             : B.CreateAdd(Start, B.CreateTrunc(Offset, Start->getType()));
}

/// Appends an iteration that takes the back edge. \p Copy has the inductions.
/// \p Visit may add code after each instruction, whether that is kept or not.
void StripMiner::copyIteration(Iteration &Copy, StringRef Name,
                               function_ref<bool(Instruction &)> Keep,
                               function_ref<void(Instruction &)> Visit) {
  for (BasicBlock *BB : Plan.Blocks)
    Copy.Copies[BB] = newBlock(Name);
  BasicBlock *End = newBlock(Name + ".end");
  B.CreateBr(Copy[&Header]);

  SmallVector<PHINode *> Phis;
  for (BasicBlock *BB : Plan.Blocks) {
    B.SetInsertPoint(Copy[BB]);
    for (Instruction &I : *BB) {
      B.SetCurrentDebugLocation(I.getDebugLoc());
      if (&I == Outer.getExitingBlock()->getTerminator()) {
        B.CreateBr(Copy[I.getSuccessor(!Outer.contains(I.getSuccessor(0)))]);
        continue;
      }
      if (!Copy.Copies.contains(&I) && Keep(I)) {
        Instruction *New = B.Insert(I.clone(), I.getName());
        Copy.Copies[&I] = New;
        if (auto *Phi = dyn_cast<PHINode>(New))
          Phis.push_back(Phi);
        else
          for (Use &Operand : New->operands())
            Operand = Copy[Operand.get()];
      }
      Visit(I);
    }
  }
  for (PHINode *Phi : Phis)
    for (auto [Index, From] : enumerate(Phi->blocks())) {
      Phi->setIncomingValue(Index, Copy[Phi->getIncomingValue(Index)]);
      Phi->setIncomingBlock(Index, Copy[From]);
    }

  Instruction *BackEdge = Copy[Outer.getLoopLatch()]->getTerminator();
  BackEdge->replaceSuccessorWith(Copy[&Header], End);
  BackEdge->setMetadata(LLVMContext::MD_loop, nullptr);
  // These loops are as wide as they should be, or do no work.
  for (const Loop *Inner : Outer) {
    MDNode *Properties[] = {
        MDNode::get(B.getContext(),
                    MDString::get(B.getContext(), "llvm.loop.unroll.disable")),
        MDNode::get(B.getContext(),
                    {MDString::get(B.getContext(), "llvm.loop.isvectorized"),
                     ConstantAsMetadata::get(B.getInt32(1))})};
    Copy[Inner->getLoopLatch()]->getTerminator()->setMetadata(
        LLVMContext::MD_loop,
        makePostTransformationMetadata(B.getContext(), Inner->getLoopID(), {},
                                       Properties));
  }
  B.SetInsertPoint(End);
}

/// Appends a run through the addresses of the first iteration.
void StripMiner::inspect(StringRef Name,
                         function_ref<void(unsigned, Value *)> Visit) {
  Iteration Copy;
  Copy.Copies.insert_range(Starts);
  copyIteration(
      Copy, Name, [&](Instruction &I) { return Plan.Control.contains(&I); },
      [&](Instruction &I) {
        if (Value *Pointer = getLoadStorePointerOperand(&I))
          Visit(Plan.AccessOf.at(&I), Copy[Pointer]);
      });
}

/// Computes what is invariant, and whether the strips may be tried.
Value *StripMiner::emitTest() {
  Instruction *Marker = B.CreateUnreachable();
  Expander Code(Marker);
  B.SetInsertPoint(Marker);
  B.SetCurrentDebugLocation(Outer.getStartLoc());
  Covered = B.CreateAnd(B.CreateZExt(Code.expand(Plan.Count), B.getInt64Ty()),
                        -uint64_t(Plan.Lanes), "strip.covered");
  Value *Passes = B.CreateIsNotNull(Covered);
  for (auto [Distance, Least] : Plan.MinDistances) {
    Value *Bytes = B.CreateBinaryIntrinsic(Intrinsic::abs,
                                           Code.expand(Distance), B.getFalse());
    Passes = B.CreateAnd(Passes, B.CreateICmpSGE(Bytes, B.getInt64(Least)));
  }
  for (const Access &A : Plan.Accesses)
    Strides[A.Stride] = Code.expand(A.Stride);
  B.SetInsertPoint(Marker->getParent());
  Marker->eraseFromParent();
  return Passes;
}

/// Whether \p Other, at \p Address in the first lane, may meet another lane of
/// \p Write, whose addresses in the first lane are from \p Low to \p High.
Value *StripMiner::emitConflict(const Access &Write, Value *Low, Value *High,
                                const Access &Other, Value *Address) {
  // Accesses that advance alike keep their distance, so one strip tells all.
  bool InStep = Write.Stride == Other.Stride;
  Value *Steps =
      InStep ? B.getInt64(Plan.Lanes - 1) : B.CreateSub(Covered, B.getInt64(1));
  auto Reach = [&](const Access &A, Intrinsic::ID Extreme) {
    return B.CreateBinaryIntrinsic(
        Extreme, B.CreateMul(Strides[A.Stride], Steps), B.getInt64(0));
  };
  // The least distance at which all of Lower lies below all of Upper.
  auto Clearance = [&](const Access &Lower, const Access &Upper) {
    Value *End =
        B.CreateAdd(Reach(Lower, Intrinsic::smax), B.getInt64(Lower.Size));
    return B.CreateSub(End, Reach(Upper, Intrinsic::smin));
  };
  Value *Above =
      B.CreateICmpSGT(Address, B.CreateSub(Low, Clearance(Other, Write)));
  Value *Below =
      B.CreateICmpSLT(Address, B.CreateAdd(High, Clearance(Write, Other)));
  Value *Conflict = B.CreateAnd(Above, Below);
  if (!Write.isContiguous() || !Other.isContiguous() || !InStep)
    return Conflict;
  // At the same address, each lane meets only itself.
  Value *Differs = B.CreateICmpNE(Address, Low);
  return B.CreateAnd(Conflict, B.CreateOr(Differs, B.CreateICmpNE(Low, High)));
}

void StripMiner::emitAliasChecks() {
  SmallMapVector<unsigned, std::array<AllocaInst *, 2>, 4> Bounds;
  BasicBlock &Top = Header.getParent()->getEntryBlock();
  for (unsigned Write : make_first_range(Plan.MayConflict))
    if (auto [Known, IsNew] = Bounds.try_emplace(Write); IsNew)
      // An empty range, which can be widened without overflow.
      for (auto [Bound, Start] :
           zip_equal(Known->second, std::array{INT64_MAX / 2, INT64_MIN / 2})) {
        Bound = Variables.emplace_back(
            IRBuilder<>(&Top, Top.begin()).CreateAlloca(B.getInt64Ty()));
        B.CreateStore(B.getInt64(Start), Bound);
      }
  auto Load = [&](AllocaInst *Bound) {
    return B.CreateLoad(B.getInt64Ty(), Bound);
  };

  inspect("bounds", [&](unsigned Index, Value *Pointer) {
    if (!Bounds.contains(Index))
      return;
    Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
    for (auto [Bound, Extreme] :
         zip_equal(Bounds[Index], std::array{Intrinsic::smin, Intrinsic::smax}))
      B.CreateStore(Plan.Accesses[Index].Moves
                        ? B.CreateBinaryIntrinsic(Extreme, Load(Bound), Address)
                        : Address,
                    Bound);
  });

  SmallVector<Instruction *> Conflicts;
  inspect("conflicts", [&](unsigned Index, Value *Pointer) {
    for (auto [Write, Other] : Plan.MayConflict) {
      if (Other != Index)
        continue;
      Value *Low = Load(Bounds[Write][0]), *High = Load(Bounds[Write][1]);
      Conflicts.push_back(cast<Instruction>(
          emitConflict(Plan.Accesses[Write], Low, High, Plan.Accesses[Other],
                       B.CreatePtrToInt(Pointer, B.getInt64Ty()))));
    }
  });
  for (Instruction *Conflict : Conflicts) {
    BasicBlock *BB = Conflict->getParent();
    BasicBlock *Rest = BB->splitBasicBlock(Conflict->getNextNode());
    IRBuilder<>(BB->getTerminator())
        .CreateCondBr(Conflict, Skip, Rest,
                      MDBuilder(B.getContext()).createUnlikelyBranchWeights());
    BB->back().eraseFromParent();
  }
}

Value *StripMiner::vectorOf(Value *V) {
  if (Value *Vector = Vectors.lookup(V))
    return Vector;
  auto *Phi = dyn_cast<PHINode>(V);
  Value *Splat = B.CreateVectorSplat(Plan.Lanes, FirstLane[V]);
  if (!Plan.Inductions.contains(Phi))
    return Splat;
  Value *Step =
      B.CreateTrunc(B.getInt64(Plan.Inductions.lookup(Phi)), Phi->getType());
  Value *Numbers = B.CreateStepVector(Splat->getType());
  return B.CreateAdd(
      Splat, B.CreateMul(Numbers, B.CreateVectorSplat(Plan.Lanes, Step)));
}

Value *StripMiner::widenAccess(Instruction &I) {
  const Access &A = accessOf(I);
  Value *First = FirstLane[getLoadStorePointerOperand(&I)];
  auto *Ty = FixedVectorType::get(getLoadStoreType(&I), Plan.Lanes);
  auto Emit = [&](Value *Pointer, Type *Loaded, Value *Stored) {
    Align Alignment = commonAlignment(getLoadStoreAlignment(&I), A.Size);
    Instruction *New = Stored ? B.CreateAlignedStore(Stored, Pointer, Alignment)
                              : static_cast<Instruction *>(B.CreateAlignedLoad(
                                    Loaded, Pointer, Alignment));
    New->setAAMetadata(I.getAAMetadata());
    return New;
  };
  Value *Stored = isa<StoreInst>(I) ? vectorOf(I.getOperand(0)) : nullptr;
  if (A.isContiguous())
    return Emit(First, Ty, Stored);

  Value *Result = PoisonValue::get(Ty);
  for (unsigned Lane : seq(Plan.Lanes)) {
    Value *Pointer =
        B.CreatePtrAdd(First, B.CreateMul(Strides[A.Stride], B.getInt64(Lane)));
    if (Stored)
      Emit(Pointer, nullptr, B.CreateExtractElement(Stored, Lane));
    else
      Result = B.CreateInsertElement(Result,
                                     Emit(Pointer, I.getType(), nullptr), Lane);
  }
  return Result;
}

Value *StripMiner::widen(Instruction &I) {
  if (isa<LoadInst, StoreInst>(I))
    return widenAccess(I);
  auto *Ty = FixedVectorType::get(I.getType(), Plan.Lanes);
  if (isa<PHINode>(I))
    return B.CreatePHI(Ty, I.getNumOperands(), I.getName());
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    SmallVector<Value *, 3> Arguments;
    for (auto [Index, Argument] : enumerate(Call->args()))
      Arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(
                              Call->getIntrinsicID(), Index, /*TTI=*/nullptr)
                              ? Argument.get()
                              : vectorOf(Argument));
    return B.CreateIntrinsic(Call->getIntrinsicID(), {Ty}, Arguments,
                             isa<FPMathOperator>(I) ? &I : nullptr);
  }
  Instruction *New = I.clone();
  New->mutateType(Ty);
  New->dropUnknownNonDebugMetadata();
  for (Use &Operand : New->operands())
    Operand = vectorOf(Operand);
  return B.Insert(New, I.getName());
}

void StripMiner::emitStrips() {
  BasicBlock *Before = B.GetInsertBlock(), *Top = newBlock("header");
  B.CreateBr(Top);
  B.SetInsertPoint(Top);
  PHINode *Done = B.CreatePHI(B.getInt64Ty(), 2, "strip.done");
  for (auto [Phi, Step] : Plan.Inductions)
    FirstLane.Copies[Phi] = advance(Starts[Phi], Step, Done);

  SmallVector<PHINode *> Phis;
  copyIteration(
      FirstLane, "body",
      [&](Instruction &I) {
        return Plan.Control.contains(&I) || !Plan.Varying.contains(&I);
      },
      [&](Instruction &I) {
        auto *Phi = dyn_cast<PHINode>(&I);
        if (!Plan.Widened.contains(&I) || Plan.Inductions.contains(Phi))
          return;
        Value *Vector = widen(I);
        Vectors[&I] = Vector;
        if (Phi)
          Phis.push_back(Phi);
      });

  Value *Next = B.CreateNUWAdd(Done, B.getInt64(Plan.Lanes));
  Done->addIncoming(B.getInt64(0), Before);
  Done->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *After = newBlock("exit");
  B.CreateCondBr(B.CreateICmpEQ(Next, Covered), After, Top);

  for (PHINode *Phi : Phis) {
    auto *Vector = cast<PHINode>(Vectors[Phi]);
    for (auto [From, V] : zip_equal(Phi->blocks(), Phi->incoming_values())) {
      BasicBlock *Copy = FirstLane[From];
      B.SetInsertPoint(Copy->getTerminator());
      // Both edges of a branch may come here, and must bring the same value.
      int Earlier = Vector->getBasicBlockIndex(Copy);
      Vector->addIncoming(
          Earlier < 0 ? vectorOf(V) : Vector->getIncomingValue(Earlier), Copy);
    }
  }
  B.SetInsertPoint(After);
}

void StripMiner::run() {
  for (PHINode *Phi : make_first_range(Plan.Inductions))
    Starts[Phi] = Phi->getIncomingValueForBlock(&Entry);
  BasicBlock *Test = newBlock("test"), *Enough = newBlock("enough");
  Skip = newBlock("skip");
  B.SetInsertPoint(Test);
  B.CreateCondBr(emitTest(), Enough, Skip);
  B.SetInsertPoint(Enough);
  if (!Plan.MayConflict.empty())
    emitAliasChecks();
  emitStrips();

  Remainder = newBlock("remainder");
  for (auto [Phi, Step] : Plan.Inductions) {
    PHINode *Resume = PHINode::Create(Phi->getType(), 2, "", Remainder);
    Resume->addIncoming(Starts[Phi], Skip);
    Resume->addIncoming(advance(Starts[Phi], Step, Covered),
                        B.GetInsertBlock());
    Phi->setIncomingValueForBlock(&Entry, Resume);
  }
  B.CreateBr(Remainder);
  BranchInst::Create(Remainder, Skip);
  addStringMetadataToLoop(&Outer, RemainderProperty.data());
  BranchInst::Create(&Header, Remainder);
  Header.replacePhiUsesWith(&Entry, Remainder);
  Entry.getTerminator()->replaceSuccessorWith(&Header, Test);

  DominatorTree Dominators(*Header.getParent());
  PromoteMemToReg(Variables, Dominators);
}

void rbc::stripMine(const StripPlan &Plan) { StripMiner(Plan).run(); }
