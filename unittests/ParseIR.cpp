#include "ParseIR.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;

std::unique_ptr<Module> rbc::parseIR(LLVMContext &Context, StringRef Text) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Problem, Context);
  if (M)
    EXPECT_FALSE(verifyModule(*M, &errs()));
  else
    ADD_FAILURE() << Problem.getLineNo() << ": " << Problem.getMessage().str();
  return M;
}
