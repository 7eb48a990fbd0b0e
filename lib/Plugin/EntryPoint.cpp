// The one symbol that libRBC.so exports.

#include "Heap.h"
#include "rbc/CodeGen/TieredBackEnd.h"
#include "rbc/Plugin/Plugin.h"
#include "llvm-c/Core.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"
#include <dlfcn.h>

using namespace llvm;
using namespace rbc;

static bool knowsOurPasses(PassBuilder &PB) {
  ModulePassManager Unused;
  return !errorToBool(PB.parsePassPipeline(Unused, "print<rbc-regions>"));
}

/// LLVM gives a plugin no other way from its passes to its code generator.
static thread_local std::unique_ptr<BackEndController> PendingController;

static bool generateInHost(Module &M, TargetMachine &TM,
                           CodeGenFileType FileType, raw_pwrite_stream &OS) {
  return emitTiered(M, TM, FileType, OS,
                    std::exchange(PendingController, nullptr).get());
}

static void registerInHost(PassBuilder &PB) {
  // A build may repeat the flag, as in both CFLAGS and CPPFLAGS.
  if (knowsOurPasses(PB))
    return;
  // LLVM's own tools have this flag, and clang and lld do not.
  bool NamesItsPasses = cl::getRegisteredOptions().contains("load-pass-plugin");
  SteeringConfig Config;
  PendingController.reset();
  Config.BackEndSlot = &PendingController;
  registerPasses(PB, NamesItsPasses ? Activation::ByName : Activation::Always,
                 Options::fromFlags(), Config);
}

/// A search by name finds the host's LLVM first. The plugin's own references
/// carry LLVM's version.
static bool hostHasAnotherLLVM() {
  return dlsym(RTLD_DEFAULT, "LLVMContextCreate") !=
         reinterpret_cast<void *>(&LLVMContextCreate);
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  if (hostHasAnotherLLVM()) {
    WithColor::error(errs(), "rbc")
        << "this plugin is for LLVM " LLVM_VERSION_STRING
           ", and the compiler has another; use clang-22\n";
    // Every host refuses a plugin without a version.
    return {};
  }
  growHeapInHugePages();
  return {LLVM_PLUGIN_API_VERSION, "rbc", RBC_VERSION, registerInHost,
          generateInHost};
}
