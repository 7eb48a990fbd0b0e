// Carries out each function's CounterPlan, and has LLVM lower the counters.

#include "Increments.h"
#include "rbc/StaticProfile/Counting.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Transforms/Instrumentation/InstrProfiling.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace rbc;

/// Gives each invoke that unwinds to \p Shared a landing pad of its own.
static void unshareLandingPad(BasicBlock &Shared) {
  LandingPadInst *Pad = Shared.getLandingPadInst();
  PHINode *Caught = PHINode::Create(Pad->getType(), 0, "", Pad->getIterator());
  Pad->replaceAllUsesWith(Caught);
  for (BasicBlock *From : to_vector(predecessors(&Shared)))
    ehAwareSplitEdge(From, &Shared, Pad, Caught);
  Pad->eraseFromParent();
}

Increment rbc::makeRoomFor(const CounterPlan::Counter &C) {
  IRBuilder<> Builder(C.At);
  if (!C.Successor)
    return {C.At, Builder.getInt64(1)};

  BasicBlock *To = C.At->getSuccessor(*C.Successor);
  if (isa<IndirectBrInst>(C.At)) {
    // This edge cannot be split, so its target asks where control came from.
    Builder.SetInsertPoint(To->begin());
    PHINode *Taken = Builder.CreatePHI(Builder.getInt64Ty(), 2);
    for (BasicBlock *From : predecessors(To))
      Taken->addIncoming(Builder.getInt64(From == C.At->getParent()), From);
    return {&*To->getFirstInsertionPt(), Taken};
  }
  if (To->isLandingPad() && !To->getSinglePredecessor())
    unshareLandingPad(*To);
  else if (!To->isLandingPad())
    SplitKnownCriticalEdge(C.At, *C.Successor);
  return {C.At->getSuccessor(*C.Successor)->getTerminator(),
          Builder.getInt64(1)};
}

static void insertCounters(Function &F, const CounterPlan &Plan) {
  if (Plan.counters().empty())
    return;
  uint64_t Hash = Plan.hash();
  GlobalVariable *Name = createPGOFuncNameVar(F, Plan.recordName());
  // The counters' symbol is named after this one. Should two copies of an
  // inline function differ, the linker must not give them one array.
  if (hasCopiesElsewhere(F))
    Name->setName(Name->getName() + "." + Twine(Hash));

  for (auto [Index, C] : enumerate(Plan.counters())) {
    auto [Before, Step] = makeRoomFor(C);
    IRBuilder<> Builder(Before);
    Builder.CreateIntrinsic(Intrinsic::instrprof_increment_step,
                            {Name, Builder.getInt64(Hash),
                             Builder.getInt32(Plan.counters().size()),
                             Builder.getInt32(Index), Step});
  }
}

/// The root of the module's tree of types for alias analysis, if it has one.
static MDNode *findTypeRoot(const Module &M) {
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      MDNode *Node = I.getMetadata(LLVMContext::MD_tbaa);
      if (!Node)
        continue;
      // A tag's second operand is its type, and a type's is its parent.
      while (Node && Node->getNumOperands() > 1)
        Node = dyn_cast<MDNode>(Node->getOperand(1));
      return Node;
    }
  }
  return nullptr;
}

MDNode *rbc::counterAliasTag(const Module &M) {
  MDNode *Root = findTypeRoot(M);
  if (!Root)
    return nullptr;
  MDBuilder Builder(M.getContext());
  MDNode *Type = Builder.createTBAAScalarTypeNode("rbc counter", Root);
  return Builder.createTBAAStructTagNode(Type, Type, 0);
}

static void separateFromProgramMemory(Module &M) {
  MDNode *Tag = counterAliasTag(M);
  std::string Prefix = (getInstrProfCountersVarPrefix() + RecordPrefix).str();
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (const Value *Address = getLoadStorePointerOperand(&I);
          isa_and_nonnull<Constant>(Address) &&
          Address->stripInBoundsConstantOffsets()->getName().starts_with(
              Prefix))
        I.setMetadata(LLVMContext::MD_tbaa, Tag);
}

PreservedAnalyses InstrumentPass::run(Module &M, ModuleAnalysisManager &AM) {
  if (Intrinsic::getDeclarationIfExists(&M, Intrinsic::instrprof_increment))
    WithColor::warning(errs(), "rbc")
        << M.getSourceFileName()
        << ": -fprofile-instr-generate changes the control flow, so some "
           "counts "
           "will not match; get the runtime with -fprofile-generate instead\n";

  CallFacts Calls(M, AM);
  for (Function *F : Calls.functions()) {
    insertCounters(*F, CounterPlan(*F, Mode, Calls));
    // -fprofile-generate then links the runtime and adds no counters of its
    // own.
    F->addFnAttr(Attribute::SkipProfile);
  }
  AM.invalidate(M, PreservedAnalyses::none());

  InstrProfOptions Lowering;
  Lowering.Atomic = Atomic;
  InstrProfilingLoweringPass(Lowering).run(M, AM);
  separateFromProgramMemory(M);
  return PreservedAnalyses::none();
}

void rbc::addCountingPasses(ModulePassManager &PM, const Options &Opts) {
  if (Opts.Instrument != Counting::None)
    PM.addPass(InstrumentPass(Opts.Instrument, Opts.AtomicCounters));
  else if (!Opts.ProfileUse.empty())
    PM.addPass(ProfileUsePass(Opts.ProfileUse));
  else if (!Opts.Learn.empty())
    PM.addPass(LearnPass(Opts.Learn));
}
