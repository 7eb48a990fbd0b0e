#include "StockCheck.h"
#include "ScratchPasses.h"
#include "rbc/Legality/StockComparison.h"
#include "rbc/Options/Tuning.h"
#include "rbc/StaticProfile/LearningCounters.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace rbc;

static bool isSmall(Module &M, bool IsInSSAForm) {
  uint64_t Data = 0;
  for (const GlobalVariable &Global : M.globals())
    if (Global.hasInitializer() &&
        !isa<ConstantAggregateZero>(Global.getInitializer()))
      Data += M.getDataLayout().getTypeAllocSize(Global.getValueType());
  // A counter is loaded, added to and stored.
  GlobalVariable *Counters = findLearningCounters(M);
  uint64_t Counting =
      Counters ? 3 * Counters->getValueType()->getArrayNumElements() : 0;
  // SSA form has about half of the front end's instructions.
  return Data <= tuning::MaxCheckedData &&
         M.getInstructionCount() <=
             Counting + tuning::MaxCheckedSize / (IsInSSAForm ? 2 : 1);
}

StockCheck::StockCheck(ModuleState &S) : S(S) {
  // Before LTO, it is the link that decides what stays.
  if (S.Passes.precedesLTO() || !isSmall(S.M, S.Passes.isPresimplified()))
    return;
  AsksObjectSizes = any_of(S.M, [](const Function &F) {
    return F.getIntrinsicID() == Intrinsic::objectsize;
  });
  BitcodeWriter Writer(Bitcode);
  Writer.writeModule(S.M, /*ShouldPreserveUseListOrder=*/true);
  Writer.writeStrtab();
}

std::unique_ptr<Module> StockCheck::readOriginal(LLVMContext &Context) const {
  return cantFail(parseBitcodeFile(
      MemoryBufferRef(toStringRef(Bitcode), S.M.getModuleIdentifier()),
      Context));
}

bool StockCheck::findsDifference() {
  if (Bitcode.empty())
    return false;
  TimeTraceScope Trace("rbc stock check");
  if (!AsksObjectSizes && !mayNeedMoreThanStock(S.M))
    return false;

  // In a context of its own, its remarks and warnings do not reach the user.
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  std::unique_ptr<Module> Stock = readOriginal(Context);
  removeLearningCounters(*Stock);
  ScratchPasses Scratch(S.Passes);
  Scratch.PB.buildPerModuleDefaultPipeline(S.Passes.hostLevel())
      .run(*Stock, Scratch.MAM);
  return needsMoreThanStock(S.M, *Stock);
}

/// Module's own assignment leaves comdats and named metadata dangling.
static void replaceContents(Module &M, Module &From) {
  M.dropAllReferences();
  for (GlobalValue *Old : to_vector(make_pointer_range(M.global_values()))) {
    Old->removeDeadConstantUsers();
    Old->eraseFromParent();
  }
  for (NamedMDNode &Old : make_early_inc_range(M.named_metadata()))
    Old.eraseFromParent();

  M.getComdatSymbolTable() = std::move(From.getComdatSymbolTable());
  M.getFunctionList().splice(M.end(), From.getFunctionList());
  auto MoveAll = [&](auto Globals, auto Insert) {
    for (auto &Global : make_early_inc_range(Globals)) {
      Global.removeFromParent();
      Insert(&Global);
    }
  };
  MoveAll(From.globals(), [&](auto *G) { M.insertGlobalVariable(G); });
  MoveAll(From.aliases(), [&](auto *G) { M.insertAlias(G); });
  MoveAll(From.ifuncs(), [&](auto *G) { M.insertIFunc(G); });
  for (NamedMDNode &Node : From.named_metadata())
    for (MDNode *Operand : Node.operands())
      M.getOrInsertNamedMetadata(Node.getName())->addOperand(Operand);
}

void StockCheck::restoreIfKept() {
  if (Bitcode.empty())
    return;
  S.MAM.invalidate(S.M, PreservedAnalyses::none());
  replaceContents(S.M, *readOriginal(S.M.getContext()));
}
