#include "rbc/Options/Levels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace rbc;

const char *const rbc::CleanupPasses = "sroa,early-cse,dce,simplifycfg";
const char *const rbc::LoopNestPasses =
    "scev-lite-interchange,scev-lite-fold,scev-lite-exit-values";
const char *const rbc::LightLoopPasses =
    "instcombine<no-verify-fixpoint>,aggressive-instcombine,jump-threading,"
    "loop-mssa(loop-rotate,licm),"
    "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa,gvn";
const char *const rbc::CombiningPasses =
    "sroa,early-cse,instcombine<no-verify-fixpoint>,memcpyopt,"
    "simplifycfg<switch-range-to-icmp>";
const char *const rbc::LateFoldingPasses =
    "drop-unnecessary-assumes,lower-constant-intrinsics,"
    "instcombine<no-verify-fixpoint>,simplifycfg,dse,tailcallelim";
const char *const rbc::RequireAliasFacts =
    "require<globals-aa>,function(invalidate<aa>)";

static constexpr LevelInfo Table[NumLevels] = {
    {"none", "", Tier::Fast, {2.5, 3, 4}, 1.46},
    {"local", "", Tier::Middle, {1.3, 1.6, 2.2}, 1.19},
    {"global",
     "instcombine<no-verify-fixpoint>,simplifycfg<switch-to-lookup>,"
     "tailcallelim",
     Tier::Lean,
     {1.08, 1.3, 1.7},
     1.1},
    {"jump",
     "instcombine<no-verify-fixpoint>,aggressive-instcombine,jump-threading,"
     "loop-mssa(loop-rotate,licm),gvn,fplicm-late,"
     "simplifycfg<switch-to-lookup>,tailcallelim",
     Tier::Lean,
     {1.015, 1.04, 1.07},
     1.04},
    {"loop",
     "fplicm-before-vectoriser,scev-lite-parallel",
     Tier::Host,
     {1, 1, 1},
     1},
    // These pay only on an in-order machine.
    {"tail duplication",
     "rbc-version-loops,rbc-tail-duplicate,early-cse,simplifycfg",
     Tier::Host,
     {1, 1, 1},
     0.91},
    {"superblock",
     "rbc-version-loops,rbc-superblock,early-cse<memssa>,"
     "instcombine<no-verify-fixpoint>,simplifycfg",
     Tier::Host,
     {1, 1, 1},
     0.73},
};

const LevelInfo &rbc::levelInfo(Level L) { return Table[L]; }

static constexpr StringLiteral LevelAttribute = "rbc-level",
                               TierAttribute = "rbc-tier";

static std::optional<unsigned> numberIn(const Function &F, StringRef Attribute,
                                        unsigned Limit) {
  unsigned Number;
  if (to_integer(F.getFnAttribute(Attribute).getValueAsString(), Number) &&
      Number < Limit)
    return Number;
  return std::nullopt;
}

void rbc::recordLevel(Function &F, Level L) {
  F.addFnAttr(LevelAttribute, utostr(L));
}

std::optional<Level> rbc::recordedLevel(const Function &F) {
  if (std::optional<unsigned> L = numberIn(F, LevelAttribute, NumLevels))
    return Level(*L);
  return std::nullopt;
}

static constexpr StringLiteral RegionLevelMark = "rbc.level";

void rbc::recordRegionLevel(Function &F, Level L) {
  LLVMContext &Context = F.getContext();
  MDNode *Mark = MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                          Type::getInt32Ty(Context), L)));
  for (Instruction &I : instructions(F))
    if (!regionLevel(I))
      I.setMetadata(RegionLevelMark, Mark);
}

std::optional<Level> rbc::regionLevel(const Instruction &I) {
  const MDNode *Mark = I.hasMetadataOtherThanDebugLoc()
                           ? I.getMetadata(RegionLevelMark)
                           : nullptr;
  if (!Mark || Mark->getNumOperands() != 1)
    return std::nullopt;
  auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Mark->getOperand(0));
  if (!Number)
    return std::nullopt;
  return Level(Number->getLimitedValue(HighestLevel));
}

void rbc::recordTier(Function &F, Tier T) {
  F.addFnAttr(TierAttribute, utostr(unsigned(T)));
}

Tier rbc::tierOf(const Function &F) {
  if (F.hasOptNone())
    return Tier::Fast;
  if (std::optional<unsigned> T = numberIn(F, TierAttribute, NumTiers))
    return Tier(*T);
  return levelInfo(recordedLevel(F).value_or(LoopOpt)).BackEnd;
}

void rbc::silenceFrameSizeWarning(Function &F) {
  F.removeFnAttr("warn-stack-size");
}

void rbc::forgetLevel(Function &F) {
  F.removeFnAttr(LevelAttribute);
  F.removeFnAttr(TierAttribute);
}
