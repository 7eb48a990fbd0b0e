#include "rbc/CompileTimeManager/CostModel.h"
#include "rbc/Options/MachineTarget.h"
#include "rbc/Options/Tuning.h"
#include "llvm/IR/Module.h"
#include <cmath>
#include <numeric>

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
static constexpr double Scheduling[] = {2.3, 2.7, 3.5, 3.6, 4.1, 4.7, 6.6};
/// What each of these features adds to that.
static constexpr double Predicating[] = {0, 0, 0, 0, 2.0, 2.4, 7.5};
static constexpr double Pipelining[] = {0, 0, 0, 0, 1.2, 1.8, 9.0};
static_assert(std::size(Scheduling) == NumLevels &&
              std::size(Predicating) == NumLevels &&
              std::size(Pipelining) == NumLevels);

CostModel::CostModel(const Module &M, bool IsPresimplified)
    : IsPresimplified(IsPresimplified) {
  auto Defined = find_if_not(M, std::mem_fn(&Function::isDeclaration));
  if (Defined == M.end())
    return;
  ForMachine = Defined->hasFnAttribute(MachineAttribute);
  Predicates = Defined->hasFnAttribute(PredicatedAttribute);
  Pipelines = Defined->hasFnAttribute(PipelinedAttribute);
}

double CostModel::autoPrice(bool HasCounts) const {
  CodeSize Typical = {1000, 20000, 100000, 0, 12000, 0, 1500};
  return (HasCounts ? tuning::MinGainWithProfile
                    : tuning::MinGainWithoutProfile) *
         Typical.Instructions /
         (tuning::HostOverLoopLevel * Reshaping[LoopOpt - GlobalOpt](Typical));
}

double CostModel::optimiserShare(unsigned Before, unsigned After) const {
  double Optimiser = tuning::OptimiserSeconds * (After + 1);
  return Optimiser / (Optimiser + tuning::StartUpSeconds +
                      tuning::FrontEndSeconds * Before);
}

double CostModel::host(const CodeSize &AtO0, const CodeSize &AtO2) const {
  return HostAtO0[IsPresimplified](AtO0) + HostAtO2[IsPresimplified](AtO2);
}

double CostModel::earlier(const CodeSize &AtO0) const {
  return IsPresimplified ? Earlier(AtO0) : 0;
}

double CostModel::overhead(const CodeSize &AtO0) const {
  // What is paid once counts as start-up, which no budget can lower.
  return Overhead(AtO0) - Overhead({});
}

/// Many of LLVM's passes take longer for each instruction in a larger function.
static double superlinearFactor(unsigned Instructions) {
  double Ratio = Instructions / tuning::SuperlinearSize;
  return 1 + Ratio + Ratio * Ratio * Ratio;
}

double CostModel::simplification(Simplification S, const CodeSize &Size) const {
  if (S == Simplification::SSA)
    return Cleanup(Size);
  return S == Simplification::Combined ? passes(GlobalOpt, Size, Size)
                                       : passes(LoopOpt, Size, Size) / 2;
}

double CostModel::backEnd(Level L, const CodeSize &Size) const {
  double Linear = BackEnds[unsigned(levelInfo(L).BackEnd)](Size);
  if (ForMachine)
    Linear = 1e-6 * (Size.Instructions + Size.Locals) *
             (Scheduling[L] + Predicates * Predicating[L] +
              Pipelines * Pipelining[L]);
  // The back end is nearer to linear than the passes are.
  return Linear *
         (L == NoOpt ? 1 : std::sqrt(superlinearFactor(Size.Instructions)));
}

/// Levels 5 and 6 each add a clean-up to level 4.
static double beyondLoopLevel(Level L, const CodeSize &Size) {
  return L > LoopOpt ? (L - LoopOpt) * Cleanup(Size) : 0;
}

double CostModel::passes(Level L, const CodeSize &Before,
                         const CodeSize &After) const {
  unsigned Row = std::min(L, LoopOpt);
  return superlinearFactor(Before.Instructions) *
         (PassesBefore[Row](Before) + PassesAfter[Row](After) +
          beyondLoopLevel(L, Before));
}

double CostModel::level(Level L, const CodeSize &Size,
                        unsigned Together) const {
  double Own = superlinearFactor(Size.Instructions),
         Whole = std::max(Own, superlinearFactor(Together));
  if (L < GlobalOpt || ForMachine)
    return (passes(L, Size, Size) + backEnd(L, Size)) *
           (L == NoOpt ? 1 : std::sqrt(Whole / Own));
  return Whole * (Reshaping[std::min(L, LoopOpt) - GlobalOpt](Size) +
                  beyondLoopLevel(L, Size));
}

LevelTable CostModel::table(const WeightedCode &Code, Level Least, Level Most,
                            unsigned Together) const {
  LevelTable Table;
  for (unsigned L : seq(NumLevels)) {
    const LevelInfo &Info = levelInfo(Level(L));
    Table.Costs[L] =
        L < Least || L > Most ? HUGE_VAL : level(Level(L), Code.Size, Together);
    Table.RunTimes[L] =
        ForMachine
            ? Code.ExpectedWeight * Info.MachineSlowdown
            : std::inner_product(Code.WeightOfKind.begin(),
                                 Code.WeightOfKind.end(), Info.Slowdowns, 0.0);
  }
  if (vectorisesAtJumpLevel(Code))
    Table.Costs[JumpOpt] +=
        tuning::LightLoopShare * (level(LoopOpt, Code.Size, Together) -
                                  level(JumpOpt, Code.Size, Together));
  return Table;
}
