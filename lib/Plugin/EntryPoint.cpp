// The one symbol that libRBC.so exports.

#include "rbc/Plugin/Plugin.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace rbc;

static void registerInHost(PassBuilder &PB) {
  // LLVM's own tools have this flag, and clang and lld do not.
  bool NamesItsPasses = cl::getRegisteredOptions().contains("load-pass-plugin");
  registerPasses(PB, NamesItsPasses ? Activation::ByName : Activation::Always);
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "rbc", RBC_VERSION, registerInHost,
          generateCode};
}
