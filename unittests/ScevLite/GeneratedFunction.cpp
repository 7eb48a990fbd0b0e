#include "GeneratedFunction.h"
#include "rbc/Plugin/Plugin.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/ScopedPrinter.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace rbc;

unsigned rbc::numberOfSeeds(unsigned Quick) {
  const char *Scale = std::getenv("RBC_PROPERTY_SCALE");
  return Quick * (Scale ? std::max(std::atoi(Scale), 1) : 1);
}

std::string GeneratedFunction::text() const { return to_string(*F); }

void GeneratedFunction::runPasses(StringRef Pipeline) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder PB;
  registerPasses(PB, Activation::ByName);
  PB.registerModuleAnalyses(MAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  FunctionPassManager FPM;
  cantFail(PB.parsePassPipeline(FPM, Pipeline));
  FPM.run(*F, FAM);
  EXPECT_FALSE(verifyFunction(*F, &errs())) << text();
}

bool GeneratedFunction::expectSameAfter(StringRef Pipeline,
                                        ArrayRef<std::vector<uint64_t>> Inputs,
                                        unsigned MaxBlocks) {
  using Behaviour = std::pair<ConstantInt *, std::map<uint64_t, uint8_t>>;
  auto Observe = [&](ArrayRef<uint64_t> Input, unsigned Limit) {
    DominatorTree DT(*F);
    LoopInfo LI(DT);
    Interpreter Run(*F, LI);
    Run.run(Input, Limit);
    return Behaviour(Run.Result, std::move(Run.Memory));
  };
  std::string Original = text();
  std::vector<Behaviour> Expected;
  for (ArrayRef<uint64_t> Input : Inputs)
    Expected.push_back(Observe(Input, MaxBlocks));
  runPasses(Pipeline);
  if (text() == Original)
    return false;
  for (auto [Input, Before] : zip_equal(Inputs, Expected))
    EXPECT_TRUE(!Before.first || Before == Observe(Input, 20 * MaxBlocks))
        << Pipeline.str() << " on " << testing::PrintToString(Input) << '\n'
        << Original << text();
  return true;
}

void GeneratedFunction::start(Type *Result, ArrayRef<Type *> Parameters) {
  M.setDataLayout("e-i64:64-n8:16:32:64");
  F = Function::Create(FunctionType::get(Result, Parameters, false),
                       Function::ExternalLinkage, "f", M);
  B.SetInsertPoint(newBlock());
}

AllocaInst *GeneratedFunction::newVariable(Value *Initial) {
  auto *Variable = new AllocaInst(Initial->getType(), 0, nullptr, Align(8));
  Variable->insertInto(&F->getEntryBlock(), F->getEntryBlock().begin());
  B.CreateStore(Initial, Variable);
  return Variable;
}

void GeneratedFunction::emitIf(Value *Condition, function_ref<void()> Then,
                               function_ref<void()> Else) {
  BasicBlock *Yes = newBlock(), *No = newBlock(), *After = newBlock();
  B.CreateCondBr(Condition, Yes, No);
  for (auto [Block, Emit] : {std::pair(Yes, Then), std::pair(No, Else)}) {
    B.SetInsertPoint(Block);
    Emit();
    B.CreateBr(After);
  }
  B.SetInsertPoint(After);
}

void GeneratedFunction::emitLoop(bool TestsFirst,
                                 function_ref<Value *()> Condition,
                                 function_ref<void(BasicBlock *)> Body) {
  BasicBlock *Test = newBlock(), *Start = newBlock(), *After = newBlock();
  B.CreateBr(TestsFirst ? Test : Start);
  B.SetInsertPoint(Test);
  B.CreateCondBr(Condition(), Start, After);
  B.SetInsertPoint(Start);
  Body(After);
  B.CreateBr(Test);
  B.SetInsertPoint(After);
}
