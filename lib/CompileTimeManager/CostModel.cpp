#include "CostModel.h"

using namespace rbc;

namespace {

/// Microseconds for each of CodeSize's measures.
struct Rates {
  double Function, Block, Instruction, Local, Call;

  double operator()(const CodeSize &Size) const {
    return 1e-6 * (Function * Size.Functions + Block * Size.Blocks +
                   Instruction * Size.Instructions + Local * Size.Locals +
                   Call * Size.Calls);
  }
};

} // namespace

static constexpr Rates Host = {500, 0, 90, 0, 0};
static constexpr Rates Floor = {10, 0, 2, 0, 0};
static constexpr Rates Cleanup = {20, 0, 3, 1, 0};
static constexpr Rates Passes[NumLevels] = {{0,0,0,0,0},{0,0,0,0,0},{5,0,1,0,0},{30,0,7,0,0},{200,0,50,0,0},{200,0,54,0,0},{200,0,58,0,0}};
static constexpr Rates BackEnds[NumLevels] = {{60,0,3,2,0},{150,0,14,2,0},{300,0,33,2,0},{300,0,33,2,0},{400,0,45,2,0},{400,0,45,2,0},{400,0,45,2,0}};

double cost::host(const CodeSize &Module) { return Host(Module); }
double cost::floor(const CodeSize &Module) { return Floor(Module); }
double cost::cleanup(const CodeSize &Size) { return Cleanup(Size); }
double cost::backEnd(Level L, const CodeSize &Size) {
  return BackEnds[L](Size);
}
double cost::level(Level L, const CodeSize &Size) {
  return Passes[L](Size) + backEnd(L, Size);
}
