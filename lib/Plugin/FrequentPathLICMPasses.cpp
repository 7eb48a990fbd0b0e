// The names of the passes and analyses in lib/FrequentPathLICM.

#include "Registry.h"

using namespace llvm;

void rbc::registerFrequentPathLICMPasses(PassBuilder &, const Options &) {}
