#include "rbc/Options/Levels.h"
#include "rbc/CodeGen/StackSlotSharing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace rbc;

const char *const rbc::CleanupPasses = "sroa,early-cse,simplifycfg";
const char *const rbc::LoopNestPasses =
    "scev-lite-interchange,scev-lite-fold,scev-lite-exit-values";
const char *const rbc::SimplificationPasses =
    "early-cse<memssa>,jump-threading,correlated-propagation,"
    "simplifycfg<switch-range-to-icmp>,instcombine<no-verify-fixpoint>,"
    "aggressive-instcombine,tailcallelim,reassociate,constraint-elimination,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch),"
    "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),sroa,"
    "mldst-motion,gvn,instcombine<no-verify-fixpoint>,jump-threading,"
    "correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),"
    "simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>";
const char *const rbc::FoldingPasses =
    "sroa,early-cse,lower-constant-intrinsics,sccp,simplifycfg";

static constexpr LevelInfo Table[NumLevels] = {
    {"none", "", Tier::Fast, 2.1, 3.5},
    {"local", "", Tier::Middle, 1.3, 1.7},
    {"global", "tailcallelim", Tier::Lean, 1.08, 1.35},
    {"jump",
     "instcombine<no-verify-fixpoint>,aggressive-instcombine,jump-threading,"
     "loop-mssa(loop-rotate,licm),fplicm-late,simplifycfg<switch-to-lookup>,"
     "tailcallelim",
     Tier::Lean, 1.04, 1.2},
    {"loop", "fplicm-before-vectoriser,scev-lite-parallel", Tier::Host, 1, 1},
    // These pay on an in-order machine, so the predictive policy passes them
    // by.
    {"tail duplication",
     "rbc-version-loops,rbc-tail-duplicate,early-cse,simplifycfg", Tier::Host,
     1, 1},
    {"superblock",
     "rbc-version-loops,rbc-superblock,early-cse<memssa>,instcombine<no-verify-"
     "fixpoint>,"
     "simplifycfg",
     Tier::Host, 1, 1},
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

void rbc::forgetLevel(Function &F) {
  F.removeFnAttr(LevelAttribute);
  F.removeFnAttr(TierAttribute);
}

void rbc::sealLevel(Function &F) {
  Level L = recordedLevel(F).value_or(LoopOpt);
  // A frame may be larger than the host's, and -Werror must not fail for that.
  if (L < LoopOpt || tierOf(F) < Tier::Host)
    F.removeFnAttr("warn-stack-size");
  if (L != NoOpt || needsOverlay(F) ||
      F.hasFnAttribute(Attribute::AlwaysInline) ||
      F.hasFnAttribute(Attribute::OptimizeForDebugging))
    return;
  F.removeFnAttr(Attribute::MinSize);
  F.removeFnAttr(Attribute::OptimizeForSize);
  F.addFnAttrs(AttrBuilder(F.getContext())
                   .addAttribute(Attribute::NoInline)
                   .addAttribute(Attribute::OptimizeNone));
}
