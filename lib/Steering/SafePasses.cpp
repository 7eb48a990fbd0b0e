#include "rbc/Steering/SafePasses.h"
#include "rbc/Options/Levels.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace rbc;

static constexpr unsigned MaxOrderLength = 100;

/// Beside those that the levels name.
static constexpr StringLiteral Orderable =
    "adce,bdce,callsite-splitting,constraint-elimination,"
    "correlated-propagation,div-rem-pairs,dse,float2int,gvn,indvars,"
    "instsimplify,jump-table-to-switch,loop-deletion,loop-distribute,"
    "loop-idiom,loop-instsimplify,loop-load-elim,loop-mssa(licm),"
    "loop-mssa(simple-loop-unswitch<nontrivial>),loop-rotate,loop-simplifycfg,"
    "loop-sink,loop-unroll,loop-unroll-full,loop-vectorize,mem2reg,memcpyopt,"
    "mldst-motion,nary-reassociate,reassociate,sccp,sink,slp-vectorizer,slsr,"
    "speculative-execution,sroa,vector-combine";

/// These can be left out, but have no place in a function's order.
static constexpr StringLiteral OnlySkippable =
    "alignment-from-assumptions,argpromotion,called-value-propagation,chr,"
    "constmerge,dce,deadargelim,fplicm,function-attrs,globalopt,infer-"
    "alignment,"
    "ipsccp,libcalls-shrinkwrap,move-auto-init,rpo-function-attrs";

/// Splits at the commas that are not in parentheses.
static SmallVector<StringRef> stepsOf(StringRef Pipeline) {
  SmallVector<StringRef> Steps;
  size_t Start = 0;
  int Depth = 0;
  for (auto [Index, C] : enumerate(Pipeline)) {
    Depth += (C == '(') - (C == ')');
    if (C == ',' && Depth == 0)
      Steps.push_back(Pipeline.slice(std::exchange(Start, Index + 1), Index));
  }
  if (!Pipeline.empty())
    Steps.push_back(Pipeline.drop_front(Start));
  return Steps;
}

SmallVector<StringRef> rbc::orderablePasses() {
  SmallVector<StringRef> All = stepsOf(Orderable);
  append_range(All, stepsOf(LoopNestPasses));
  for (unsigned L = 0; L < NumLevels; ++L)
    append_range(All, stepsOf(levelInfo(Level(L)).Passes));
  sort(All);
  All.erase(unique(All), All.end());
  return All;
}

std::string rbc::whyNotOrder(StringRef Order) {
  SmallVector<StringRef> Steps = stepsOf(Order), Known = orderablePasses();
  if (Steps.size() > MaxOrderLength)
    return "an order may have " + utostr(MaxOrderLength) + " passes";
  for (StringRef Step : Steps)
    if (!is_contained(Known, Step))
      return ("'" + Step.take_front(80) +
              "' is not among the passes that only optimise")
          .str();
  return "";
}

bool rbc::isSkippable(StringRef Name) {
  return is_contained(split(OnlySkippable, ','), Name) ||
         any_of(orderablePasses(), [&](StringRef Step) {
           Step.consume_front("loop-mssa(");
           return Step.take_front(Step.find_first_of("<,)")) == Name;
         });
}
