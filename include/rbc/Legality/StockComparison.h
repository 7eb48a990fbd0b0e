// Compares what rbc has made of a module with what stock's optimiser makes of
// it, in the respects that decide whether a program links and fits its stack.

#ifndef RBC_LEGALITY_STOCKCOMPARISON_H
#define RBC_LEGALITY_STOCKCOMPARISON_H

namespace llvm {
class Module;
} // namespace llvm

namespace rbc {

/// Whether \p Ours may need a symbol that stock's would not, or has a
/// constructor, or a call that stock may get out of a recursion.
bool mayNeedMoreThanStock(llvm::Module &Ours);

/// Whether \p Ours has a symbol, constructor or assembly that \p Stock has
/// dropped, lacks one of its fortified calls, or keeps a frame on the stack
/// during a call where \p Stock keeps none.
bool needsMoreThanStock(llvm::Module &Ours, llvm::Module &Stock);

} // namespace rbc

#endif
