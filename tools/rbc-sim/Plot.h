// Draws a sweep as SVG.

#ifndef RBC_TOOLS_RBC_SIM_PLOT_H
#define RBC_TOOLS_RBC_SIM_PLOT_H

#include "ResultTable.h"

namespace rbc::machine {

/// Plots the number \p Key along the first axis, with a line for each
/// combination of the other axes' values.
llvm::Expected<std::string> plot(const ResultTable &Results,
                                 const std::string &Key);

} // namespace rbc::machine

#endif
