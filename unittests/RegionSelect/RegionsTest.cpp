#include "rbc/RegionSelect/Regions.h"
#include "ParseIR.h"
#include "rbc/RegionSelect/Encapsulate.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace rbc;

/// A graph of any shape, in which each block can leave and adds to one local.
static std::unique_ptr<Module> randomFunction(LLVMContext &Context,
                                              unsigned Seed) {
  std::mt19937 Random(Seed);
  unsigned Size = 2 + Random() % 20;
  std::string Text = "define i32 @f() {\n %sum = alloca i32\n store i32 0, ptr "
                     "%sum\n br label %b0\n";
  for (unsigned I : seq(Size))
    Text += formatv(
        "b{0}:\n %old{0} = load i32, ptr %sum\n %new{0} = add i32 %old{0}, "
        "{0}\n"
        " store i32 %new{0}, ptr %sum\n %c{0} = trunc i32 %new{0} to i1\n"
        " br i1 %c{0}, label %b{1}, label %b{2}, !prof !{{!\"branch_weights\", "
        "i32 {3}, i32 {4}}\n",
        I, I + 1, Random() % Size, 20 + Random() % 80, 1 + Random() % 50);
  Text += formatv("b{0}:\n %result = load i32, ptr %sum\n ret i32 %result\n}",
                  Size);
  return parseIR(Context, Text);
}

static Options narrowRegions() {
  Options Opts;
  Opts.EdgeThreshold = 0.4;
  Opts.SeedThreshold = 0.3;
  Opts.MaxRegionSize = 15;
  return Opts;
}

TEST(Regions, PartitionAnyGraph) {
  for (unsigned Seed : seq(200U)) {
    LLVMContext Context;
    auto M = randomFunction(Context, Seed);
    Function &F = *M->begin();
    std::vector<Region> Regions =
        selectRegions(F, BlockCounts(F, 1), narrowRegions());
    EXPECT_EQ(toString(checkPartition(F, Regions)), "") << Seed;
    for (const Region &R : Regions)
      EXPECT_LE(R.Size.Instructions, 15U);
  }
}

TEST(Regions, CheckerFindsEachFault) {
  LLVMContext Context;
  auto M = parseIR(
      Context,
      "define void @f() {\n br label %b\nb:\n br label %c\nc:\n ret void\n}");
  Function &F = *M->begin();
  BasicBlock *A = &F.front(), *B = A->getNextNode(), *C = &F.back();
  auto Check = [&](std::initializer_list<SmallVector<BasicBlock *, 4>> Lists) {
    std::vector<Region> Regions;
    for (const auto &Blocks : Lists)
      Regions.emplace_back().Blocks = Blocks;
    return toString(checkPartition(F, Regions));
  };
  EXPECT_EQ(Check({{A, B}, {C}}), "");
  EXPECT_EQ(Check({{A, B}}), "regions of 'f': a block is in no region");
  EXPECT_EQ(Check({{A, B}, {B, C}}), "regions of 'f': a block is listed twice");
  EXPECT_EQ(Check({{A, C}, {B}}), "regions of 'f': a region is not connected");
}

TEST(Encapsulate, KeepsCountsTrueWithSeveralEntriesAndExits) {
  unsigned WithSeveralEntries = 0;
  for (unsigned Seed : seq(200U)) {
    LLVMContext Context;
    auto M = randomFunction(Context, Seed);
    Function &F = *M->begin();
    BlockCounts Before(F, 1e6);
    auto Blocks = selectRegions(F, Before, narrowRegions()).front().Blocks;
    erase_if(Blocks, [](BasicBlock *BB) { return !canMove(*BB); });
    if (Blocks.empty())
      continue;
    // Blocks may be split, but their additions stay where they run.
    DenseMap<const Instruction *, double> Expected;
    for (BasicBlock &BB : F)
      for (Instruction &I : BB)
        if (I.getOpcode() == Instruction::Add)
          Expected[&I] = Before.block(BB);

    auto [Body, Calls] = encapsulate(Blocks, Before);
    ASSERT_TRUE(Body) << Seed;
    ASSERT_FALSE(verifyModule(*M, &errs())) << Seed;
    WithSeveralEntries += any_of(*Body, [](BasicBlock &BB) {
      return BB.getName().starts_with("dispatch");
    });
    BlockCounts Outside(F, 1e6), Inside(*Body, Calls);
    for (auto [I, Count] : Expected)
      EXPECT_NEAR(
          (I->getFunction() == Body ? Inside : Outside).block(*I->getParent()),
          Count, 0.01 * Count + 10)
          << Seed;

    reintegrate(*Body);
    EXPECT_FALSE(verifyModule(*M, &errs())) << Seed;
    EXPECT_FALSE(M->getFunction("f.region"));
  }
  EXPECT_GT(WithSeveralEntries, 20U);
}
