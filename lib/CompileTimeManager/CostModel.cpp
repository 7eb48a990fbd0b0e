#include "CostModel.h"
#include "rbc/CompileTimeManager/Levels.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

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
static constexpr double Scheduling[NumLevels] = {1.9, 4.3, 4.4, 4.6,
                                                 9.2, 9.4, 13.3};

/// Deeper always_inline calls are counted as calls.
static constexpr unsigned MaxInlineDepth = 32;

static CodeSize expandedSize(const Function &F, unsigned Depth,
                             DenseMap<const Function *, CodeSize> &Known) {
  if (auto [It, IsNew] = Known.try_emplace(&F); !IsNew)
    return It->second;
  CodeSize Size = CodeSize::of(F);
  if (Size.Calls && Depth < MaxInlineDepth)
    for (const Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration() &&
            Callee->hasFnAttribute(Attribute::AlwaysInline)) {
          Size += expandedSize(*Callee, Depth + 1, Known);
          --Size.Calls;
        }
  Size.Functions = 1;
  return Known[&F] = Size;
}

CodeSize cost::sizeAtO0(const Module &M) {
  DenseMap<const Function *, CodeSize> Known;
  CodeSize Size;
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() &&
        !(F.hasFnAttribute(Attribute::AlwaysInline) &&
          F.isDiscardableIfUnused()))
      Size += expandedSize(F, 0, Known);
  return Size;
}

double cost::host(const CodeSize &Module) { return Host(Module); }
double cost::floor(const CodeSize &Module) { return Floor(Module); }
double cost::bulk(unsigned Instructions) {
  double Ratio = Instructions / 16000.0;
  return 1 + Ratio + Ratio * Ratio * Ratio;
}
double cost::cleanup(const CodeSize &Size) { return Cleanup(Size); }
double cost::backEnd(Level L, const CodeSize &Size) {
  if (Size.ForMachine)
    return 1e-6 * Scheduling[L] * (Size.Instructions + Size.Locals);
  return BackEnds[unsigned(levelInfo(L).BackEnd)](Size);
}
double cost::level(Level L, const CodeSize &Size) {
  // Levels 5 and 6 each add a clean-up to level 4.
  double Extra = L > LoopOpt ? (L - LoopOpt) * cleanup(Size) : 0;
  return Passes[std::min(L, LoopOpt)](Size) + Extra + backEnd(L, Size);
}
