#include "rbc/CodeGen/LocalBinding.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void rbc::bindCallsLocally(Function &F) {
  // Labels belong to one copy, whether a table or the assembler names them.
  auto HasLabel = [](const BasicBlock &BB) {
    return BB.hasAddressTaken() || any_of(BB, [](const Instruction &I) {
             auto *Call = dyn_cast<CallBase>(&I);
             return Call && Call->isInlineAsm();
           });
  };
  if (!F.hasLinkOnceODRLinkage() || any_of(F, HasLabel) ||
      !F.getParent()->getTargetTriple().isOSBinFormatELF() ||
      (F.hasComdat() && F.getComdat()->getUsers().size() > 1))
    return;
  GlobalAlias *Public =
      GlobalAlias::create(GlobalValue::WeakODRLinkage, "", &F);
  Public->takeName(&F);
  Public->setVisibility(F.getVisibility());
  Public->setDSOLocal(F.isDSOLocal());
  F.replaceUsesWithIf(Public, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return U.getUser() != Public && !(Call && Call->isCallee(&U));
  });
  F.setName(Public->getName() + ".local");
  F.setComdat(nullptr);
  F.setLinkage(GlobalValue::InternalLinkage);
}
