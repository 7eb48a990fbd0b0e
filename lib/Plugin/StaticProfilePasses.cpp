// The names of the passes and analyses in lib/StaticProfile.

#include "Registry.h"

using namespace llvm;

void rbc::registerStaticProfilePasses(PassBuilder &, const Options &) {}
