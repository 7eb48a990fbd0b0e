// LLVM's CodeExtractor moves the blocks. This file checks what that leaves
// unchecked, and joins a region's entries, since it takes only one:
//
//     A   B            A   B
//     |   |             \ /
//     X-->Y     =>    dispatch    switches on where control came from
//                       | |
//                      X-->Y

#include "rbc/RegionSelect/Encapsulate.h"
#include "rbc/Options/MachineTarget.h"
#include "rbc/RegionSelect/Regions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdaterBulk.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

/// Keeps a long chain of increments from being copied for each of its uses.
static constexpr unsigned MaxFieldDepth = 3;

using BlockSet = SmallPtrSet<BasicBlock *, 32>;
using EdgeCounts = MapVector<BasicBlock *, double>;

/// A local whose lifetime markers are cut apart loses them, and can then share
/// its stack slot with no other. That is accepted below this many bytes.
static constexpr uint64_t MaxUnmarkedLocal = 128;

bool rbc::canOutlineFrom(const Function &F) {
  if (F.hasOptNone() || F.hasFnAttribute(Attribute::Naked) || F.hasGC() ||
      F.isPresplitCoroutine() || F.hasAvailableExternallyLinkage() ||
      F.hasFnAttribute(Attribute::AlwaysInline))
    return false;
  // A debugger would step over the region, and not see all the variables in it.
  // A described machine has no debugger.
  if (const DISubprogram *Source = F.getSubprogram();
      Source &&
      Source->getUnit()->getEmissionKind() != DICompileUnit::NoDebug &&
      !F.hasFnAttribute(MachineAttribute))
    return false;
  // These read a local's scope from lifetime markers, which cannot cross a
  // call.
  for (Attribute::AttrKind Sanitizer :
       {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress,
        Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
        Attribute::SanitizeType})
    if (F.hasFnAttribute(Sanitizer))
      return false;
  if (F.hasPersonalityFn() &&
      isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())))
    return false;
  // Interrupt handlers and the like promise more than an ordinary callee keeps.
  if (!is_contained({CallingConv::C, CallingConv::Fast, CallingConv::Cold},
                    F.getCallingConv()) ||
      F.hasFnAttribute("interrupt") ||
      F.hasFnAttribute("no_caller_saved_registers"))
    return false;
  // A second return can arrive at any later call, in any block.
  return !F.callsFunctionThatReturnsTwice();
}

static bool canMoveIntrinsic(const IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  // These refer to the frame that they are in.
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::eh_dwarf_cfa:
  case Intrinsic::eh_return_i32:
  case Intrinsic::eh_return_i64:
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_typeid_for:
  case Intrinsic::eh_unwind_init:
  case Intrinsic::frameaddress:
  case Intrinsic::localescape:
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::returnaddress:
  case Intrinsic::sponentry:
  case Intrinsic::stackaddress:
  case Intrinsic::stackrestore:
  case Intrinsic::stacksave:
  case Intrinsic::vastart:
  case Intrinsic::write_register:
  // These need to see how their operand was computed.
  case Intrinsic::is_constant:
  case Intrinsic::objectsize:
    return false;
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
    if (auto *Local = dyn_cast<AllocaInst>(Call.getArgOperand(0))) {
      std::optional<TypeSize> Size =
          Local->getAllocationSize(Call.getDataLayout());
      return Size && Size->getKnownMinValue() < MaxUnmarkedLocal;
    }
    return true;
  default:
    return true;
  }
}

static bool canCrossACall(const Value *V) {
  Type *Ty = V->getType();
  return !Ty->isTokenTy() && !Ty->isX86_AMXTy() && !Ty->isTargetExtTy() &&
         !Ty->isScalableTy() && !V->isSwiftError() && !isa<BlockAddress>(V);
}

static bool canMoveInstruction(const Instruction &I) {
  if (isa<AllocaInst, ReturnInst, IndirectBrInst>(I) || !canCrossACall(&I) ||
      !all_of(I.operand_values(), canCrossACall))
    return false;
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return true;
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(Call))
    return canMoveIntrinsic(*Intrinsic);
  return !Call->isInlineAsm() && !Call->isMustTailCall() &&
         !Call->isConvergent();
}

bool rbc::canMove(const BasicBlock &BB) {
  return !BB.isEntryBlock() && !BB.hasAddressTaken() &&
         all_of(BB, canMoveInstruction) &&
         none_of(predecessors(&BB), [](const BasicBlock *From) {
           return isa<CallBrInst, IndirectBrInst>(From->getTerminator());
         });
}

void rbc::dropTiedBlocks(SmallVectorImpl<BasicBlock *> &Blocks) {
  // A landing pad and the blocks that unwind to it move together or not at all.
  BlockSet Moving(from_range, Blocks), Staying;
  SmallVector<BasicBlock *> Pads;
  for (BasicBlock *BB : Blocks) {
    if (BB->isEHPad())
      Pads.push_back(BB);
    if (auto *Invoke = dyn_cast<InvokeInst>(BB->getTerminator()))
      Pads.push_back(Invoke->getUnwindDest());
  }
  BlockSet Whole;
  auto Moves = [&](BasicBlock *BB) { return Moving.contains(BB); };
  auto Stay = [&](BasicBlock *BB) {
    if (!Moving.erase(BB))
      return;
    if (BB->isEHPad())
      Pads.push_back(BB);
    if (auto *Invoke = dyn_cast<InvokeInst>(BB->getTerminator())) {
      Whole.erase(Invoke->getUnwindDest());
      Pads.push_back(Invoke->getUnwindDest());
    }
  };
  while (!Pads.empty()) {
    BasicBlock *Pad = Pads.pop_back_val();
    if (Staying.contains(Pad) || (Moves(Pad) && Whole.contains(Pad)))
      continue;
    if (Moves(Pad) && all_of(predecessors(Pad), Moves)) {
      Whole.insert(Pad);
      continue;
    }
    Staying.insert(Pad);
    Stay(Pad);
    for_each(predecessors(Pad), Stay);
  }
  erase_if(Blocks, std::not_fn(Moves));
}

/// Strips the lifetime markers that would be cut apart.
static void stripLifetimes(ArrayRef<BasicBlock *> Blocks) {
  SmallSetVector<Value *, 16> Marked;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      if (isa<LifetimeIntrinsic>(I) && isa<AllocaInst>(I.getOperand(0)))
        Marked.insert(I.getOperand(0));
  for (Value *Local : Marked)
    for (User *U : make_early_inc_range(Local->users()))
      if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
        Marker->eraseFromParent();
}

/// Gives \p Blocks their own copies of the addresses of fields. As an argument,
/// such an address would take a register, where it now folds into its uses.
static void recomputeFieldAddresses(ArrayRef<BasicBlock *> Blocks,
                                    const BlockSet &Inside) {
  auto Recompute = [&](Use &U) -> Use * {
    auto *Address = dyn_cast<GetElementPtrInst>(U);
    if (!Address || !Address->hasAllConstantIndices() ||
        Inside.contains(Address->getParent()))
      return nullptr;
    Instruction *Copy = Address->clone();
    Copy->insertBefore(cast<Instruction>(U.getUser())->getIterator());
    U.set(Copy);
    if (Address->use_empty()) {
      salvageDebugInfo(*Address);
      Address->eraseFromParent();
    }
    return &Copy->getOperandUse(0);
  };
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : make_range(BB->getFirstInsertionPt(), BB->end()))
      for (Use &Operand : I.operands())
        for (auto [U, Depth] = std::pair(&Operand, 0U);
             U && Depth < MaxFieldDepth; ++Depth)
          U = Recompute(*U);
}

/// Adds phis for the values that no longer dominate their uses.
static void repairDominance(Function &F) {
  DominatorTree DT(F);
  SSAUpdaterBulk Updater;
  for (Instruction &I : instructions(F)) {
    std::optional<unsigned> Variable;
    for (Use &U : I.uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if ((User->getParent() == I.getParent() && !isa<PHINode>(User)) ||
          DT.dominates(&I, U))
        continue;
      if (!Variable) {
        Variable = Updater.AddVariable(I.getName(), I.getType());
        Updater.AddAvailableValue(*Variable, I.getParent(), &I);
      }
      Updater.AddUse(*Variable, &U);
    }
  }
  Updater.RewriteAllUses(&DT);
}

static void setBranchCounts(Instruction &Terminator, ArrayRef<double> Counts) {
  double Total = sum_of(Counts);
  if (Counts.size() < 2 || Total == 0)
    return;
  // Counts keep their meaning as long as they fit 32 bits with enough
  // precision.
  double Scale = Total < 100 || Total > 0x1p31 ? 0x1p20 / Total : 1;
  setBranchWeights(Terminator,
                   map_to_vector(Counts,
                                 [&](double Count) {
                                   return uint32_t(std::ceil(Count * Scale));
                                 }),
                   /*IsExpected=*/false);
}

/// Joined entries may call for a phi of any value, and some cannot have one.
static bool canJoinEntries(const Function &F) {
  return none_of(instructions(F), [](const Instruction &I) {
    return I.getType()->isTokenTy() || (isa<InvokeInst>(I) && !I.use_empty()) ||
           (isa<AllocaInst>(I) && !I.getParent()->isEntryBlock());
  });
}

/// Routes all of \p Entries through one new block, and returns it.
static BasicBlock *joinEntries(const EdgeCounts &Entries,
                               const BlockSet &Inside) {
  BasicBlock *First = Entries.front().first;
  Function &F = *First->getParent();
  auto *Dispatch = BasicBlock::Create(F.getContext(), "dispatch", &F, First);
  IRBuilder<> Builder(Dispatch);
  PHINode *Selector =
      Builder.CreatePHI(Builder.getInt32Ty(), Entries.size(), "entry");
  SwitchInst *Switch = Builder.CreateSwitch(Selector, First);

  for (auto [Number, Entry] : enumerate(make_first_range(Entries))) {
    SmallSetVector<BasicBlock *, 4> Outside;
    for (BasicBlock *From : predecessors(Entry))
      if (From != Dispatch && !Inside.contains(From))
        Outside.insert(From);
    BasicBlock *Stub =
        SplitBlockPredecessors(Entry, Outside.getArrayRef(), ".enter");
    Stub->getTerminator()->setSuccessor(0, Dispatch);
    Entry->replacePhiUsesWith(Stub, Dispatch);
    Selector->addIncoming(Builder.getInt32(Number), Stub);
    if (Entry != First)
      Switch->addCase(Builder.getInt32(Number), Entry);
  }
  setBranchCounts(*Switch, to_vector(make_second_range(Entries)));
  repairDominance(F);
  return Dispatch;
}

/// Sums the counts of the edges into and out of \p Blocks, by their target.
static std::pair<EdgeCounts, EdgeCounts>
countCrossings(ArrayRef<BasicBlock *> Blocks, const BlockSet &Inside,
               const BlockCounts &Counts) {
  EdgeCounts Entries, Exits;
  SmallSetVector<BasicBlock *, 8> Before;
  for (BasicBlock *BB : Blocks) {
    for (BasicBlock *From : predecessors(BB))
      if (!Inside.contains(From)) {
        Entries[BB] = 0;
        Before.insert(From);
      }
    for (auto [I, To] : enumerate(successors(BB)))
      if (!Inside.contains(To))
        Exits[To] += Counts.edge(*BB, I);
  }
  for (BasicBlock *From : Before)
    for (auto [I, To] : enumerate(successors(From)))
      if (Inside.contains(To))
        Entries[To] += Counts.edge(*From, I);
  return {std::move(Entries), std::move(Exits)};
}

/// CodeExtractor stores each result where it is computed, which may be in a
/// loop. This moves the stores to the exits.
static void storeResultsOnExit(Function &Body, unsigned NumResults) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Body, BackEdges);
  if (BackEdges.empty())
    return;
  SmallVector<ReturnInst *> Returns;
  for (BasicBlock &BB : Body)
    if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
      Returns.push_back(Return);

  DominatorTree DT(Body);
  for (Argument &Result :
       drop_begin(Body.args(), Body.arg_size() - NumResults)) {
    auto *Store = cast<StoreInst>(Result.user_back());
    // It is read only after the exits that its definition dominates.
    for (ReturnInst *Return : Returns)
      if (DT.dominates(Store, Return))
        Store->clone()->insertBefore(Return->getIterator());
    Store->eraseFromParent();
  }
}

static Function *extract(ArrayRef<BasicBlock *> Blocks) {
  // Given a list of the parent's locals, CodeExtractor would search all of them
  // for each region, and move some whose value outlives one visit to it.
  LLVMContext &Context = Blocks.front()->getContext();
  std::unique_ptr<Function> Empty(
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       Function::ExternalLinkage));
  CodeExtractor Extractor(Blocks, nullptr, false, nullptr, nullptr, nullptr,
                          false, false, nullptr, "region");
  SetVector<Value *> Inputs, Results;
  Function *Body = Extractor.extractCodeRegion(
      CodeExtractorAnalysisCache(*Empty), Inputs, Results);
  if (Body)
    storeResultsOnExit(*Body, Results.size());
  return Body;
}

OutlinedFunction rbc::encapsulate(ArrayRef<BasicBlock *> Blocks,
                                  BlockCounts &Counts) {
  Function &Parent = *Blocks.front()->getParent();
  BlockSet Inside(from_range, Blocks);
  auto [Entries, Exits] = countCrossings(Blocks, Inside, Counts);
  // CodeExtractor numbers the exits in 16 bits.
  if (Entries.empty() || Exits.size() >= UINT16_MAX ||
      (Entries.size() > 1 && !canJoinEntries(Parent)))
    return {};

  stripLifetimes(Blocks);
  recomputeFieldAddresses(Blocks, Inside);
  SmallVector<BasicBlock *> Moved = {Entries.size() == 1
                                         ? Entries.front().first
                                         : joinEntries(Entries, Inside)};
  copy_if(Blocks, std::back_inserter(Moved),
          [Head = Moved.front()](BasicBlock *BB) { return BB != Head; });
  Function *Body = extract(Moved);
  if (!Body)
    return {};

  // The body is no function of the user's, so no tracer or warning should
  // report it.
  for (StringRef Name :
       {"instrument-function-entry-inlined", "instrument-function-exit-inlined",
        "fentry-call", "patchable-function-entry", "patchable-function-prefix",
        "function-instrument", "xray-instruction-threshold", "dontcall-error",
        "dontcall-warn"})
    Body->removeFnAttr(Name);
  if (Parent.hasSection())
    Body->setSection(Parent.getSection());

  // The region may use its parent's locals.
  auto *Call = cast<CallInst>(Body->user_back());
  Call->setTailCallKind(CallInst::TCK_NoTail);
  Instruction *Leave = Call->getParent()->getTerminator();
  SmallVector<double> Leaving;
  for (BasicBlock *To : successors(Leave))
    Leaving.push_back(Exits.lookup(To));
  setBranchCounts(*Leave, Leaving);
  Counts.add(*Leave->getParent(), Leaving);
  return {Body, sum_of(make_second_range(Entries))};
}

bool rbc::reintegrate(Function &Body) {
  InlineFunctionInfo Info;
  Info.UpdateProfile = false;
  if (!InlineFunction(*cast<CallInst>(Body.user_back()), Info).isSuccess())
    return false;
  Body.eraseFromParent();
  return true;
}
