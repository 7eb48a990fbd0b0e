#include "CostModel.h"
#include "rbc/Options/Levels.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

namespace {

/// Microseconds once, and for each of CodeSize's measures.
struct Rates {
  double Once, Function, Block, Instruction, Local, Call, Merge, Loop;

  double operator()(const CodeSize &Size) const {
    return 1e-6 * (Once + Function * Size.Functions + Block * Size.Blocks +
                   Instruction * Size.Instructions + Local * Size.Locals +
                   Call * Size.Calls + Merge * Size.Merges + Loop * Size.Loops);
  }
};

} // namespace

#include "CostRates.inc"

/// Microseconds for each instruction in rbc-sim's back end, by level. From
/// bench/run machine-costs.
static constexpr double Scheduling[NumLevels] = {1.9, 5.2, 5.2, 5.2,
                                                 7.6, 8.8, 13.4};
/// What each of these features adds to that.
static constexpr double Predicating[NumLevels] = {0, 0, 0, 0, 0.8, 0.9, 2.7};
static constexpr double Pipelining[NumLevels] = {0, 0, 0, 0, 2.0, 2.4, 22.3};

double cost::host(const CodeSize &AtO0, const CodeSize &AtO2,
                  bool IsPresimplified) {
  return HostAtO0[IsPresimplified](AtO0) + HostAtO2[IsPresimplified](AtO2);
}
double cost::floor(const CodeSize &AtO0, bool IsPresimplified) {
  return Floor[IsPresimplified](AtO0);
}
double cost::bulk(unsigned Instructions) {
  double Ratio = Instructions / 16000.0;
  return 1 + Ratio + Ratio * Ratio * Ratio;
}
double cost::cleanup(const CodeSize &Size) { return Cleanup(Size); }
static double linearBackEnd(Level L, const CodeSize &Size) {
  if (Size.ForMachine)
    return 1e-6 * (Size.Instructions + Size.Locals) *
           (Scheduling[L] + Size.Predicated * Predicating[L] +
            Size.Pipelined * Pipelining[L]);
  return BackEnds[unsigned(levelInfo(L).BackEnd)](Size);
}
double cost::backEnd(Level L, const CodeSize &Size) {
  // The back end is nearer to linear than the passes are.
  return linearBackEnd(L, Size) *
         (L == NoOpt ? 1 : std::sqrt(bulk(Size.Instructions)));
}

/// Levels 5 and 6 each add a clean-up to level 4.
static double beyondLoopLevel(Level L, const CodeSize &Size) {
  return L > LoopOpt ? (L - LoopOpt) * cost::cleanup(Size) : 0;
}
double cost::passes(Level L, const CodeSize &Before, const CodeSize &After) {
  unsigned Row = std::min(L, LoopOpt);
  return PassesBefore[Row](Before) + PassesAfter[Row](After) +
         beyondLoopLevel(L, Before);
}
double cost::level(Level L, const CodeSize &Size) {
  if (L < JumpOpt || Size.ForMachine)
    return passes(L, Size, Size) + linearBackEnd(L, Size);
  return Reshaping[L >= LoopOpt](Size) + beyondLoopLevel(L, Size);
}
