// The one symbol that libRBC.so exports.

#include "rbc/Plugin/Plugin.h"
#include "llvm/Plugins/PassPlugin.h"

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "rbc", RBC_VERSION, rbc::registerPasses};
}
