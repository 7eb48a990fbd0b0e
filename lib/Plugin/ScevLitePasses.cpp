// The names of the passes and analyses in lib/ScevLite.

#include "Registry.h"

using namespace llvm;

void rbc::registerScevLitePasses(PassBuilder &, const Options &) {}
