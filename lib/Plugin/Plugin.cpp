#include "rbc/Plugin/Plugin.h"
#include "Registry.h"

using namespace llvm;

void rbc::registerPasses(PassBuilder &PB) {
  registerScevLitePasses(PB);
  registerStaticProfilePasses(PB);
  registerFrequentPathLICMPasses(PB);
}
