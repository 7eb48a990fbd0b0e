#include "rbc/Options/CodeSize.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace rbc;

static bool onlyMovesALocal(const Instruction &I) {
  if (const Value *Address = getLoadStorePointerOperand(&I))
    return isa<AllocaInst>(Address);
  return isa<AllocaInst, LifetimeIntrinsic>(I);
}

CodeSize CodeSize::of(const BasicBlock &BB) {
  CodeSize Size;
  Size.Functions = BB.isEntryBlock();
  Size.Blocks = 1;
  Size.Loops = BB.getTerminator()->hasMetadata(LLVMContext::MD_loop);
  for (const Instruction &I : BB) {
    if (onlyMovesALocal(I)) {
      ++Size.Locals;
      continue;
    }
    ++Size.Instructions;
    Size.Calls += isa<CallBase>(I) && !isa<IntrinsicInst>(I);
    Size.Merges += isa<PHINode>(I) ? I.getNumOperands() : 0;
  }
  return Size;
}

CodeSize CodeSize::of(const Function &F) {
  CodeSize Size;
  for (const BasicBlock &BB : F)
    Size += of(BB);
  return Size;
}

CodeSize &CodeSize::operator+=(const CodeSize &Other) {
  Functions += Other.Functions;
  Blocks += Other.Blocks;
  Instructions += Other.Instructions;
  Locals += Other.Locals;
  Calls += Other.Calls;
  Merges += Other.Merges;
  Loops += Other.Loops;
  return *this;
}
