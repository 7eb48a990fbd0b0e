#include "rbc/Options/Notes.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

void rbc::printNote(const Twine &Text) {
  // One write, so that parallel jobs do not mix their lines.
  WithColor::note(errs(), "rbc") << (Text + "\n").str();
}
