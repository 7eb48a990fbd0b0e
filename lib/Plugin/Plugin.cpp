#include "rbc/Plugin/Plugin.h"
#include "Registry.h"

using namespace llvm;

void rbc::registerPasses(PassBuilder &PB) {
  const Options &Opts = Options::fromFlags();
  registerScevLitePasses(PB, Opts);
  registerStaticProfilePasses(PB, Opts);
  registerFrequentPathLICMPasses(PB, Opts);
}
