// Runs one program on many machines, or with many options.

#ifndef RBC_TOOLS_RBC_SIM_SWEEP_H
#define RBC_TOOLS_RBC_SIM_SWEEP_H

#include "ResultTable.h"
#include "Run.h"
#include "SharedInput.h"

namespace rbc::machine {

/// Reads `FIELD=V,V` for each axis.
llvm::Expected<std::vector<Axis>> parseAxes(llvm::ArrayRef<std::string> Texts);

struct SweepPoint {
  /// One for each axis.
  std::vector<std::string> Values;
  Experiment Setup;
};

/// Every combination of the values, with the last axis changing fastest; one
/// point if there is no axis. Each is \p Base on \p Machine with \p Overrides,
/// and then with its own values.
llvm::Expected<std::vector<SweepPoint>>
makePoints(llvm::ArrayRef<Axis> Axes, const Experiment &Base,
           llvm::StringRef Machine, llvm::ArrayRef<std::string> Overrides);

/// Optimises \p M and runs it for each point, in up to \p Jobs processes. The
/// program's standard output is dropped.
llvm::Expected<std::vector<Outcome>>
runSweep(llvm::Module &M, llvm::ArrayRef<SweepPoint> Points,
         const Reports &Wanted, SharedInput &Input, unsigned Jobs);

} // namespace rbc::machine

#endif
