// Makes the levels that a compile chose hold in a link-time pipeline.

#ifndef RBC_LIB_HOSTPIPELINE_LINKTIME_H
#define RBC_LIB_HOSTPIPELINE_LINKTIME_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace rbc {

/// If \p PB goes on to build such a pipeline, its optional passes run only on
/// the functions that are hot enough. Nothing is decided anew.
void holdLevelsAtLinkTime(llvm::PassBuilder &PB);

} // namespace rbc

#endif
