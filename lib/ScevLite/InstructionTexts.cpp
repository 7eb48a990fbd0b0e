#include "rbc/ScevLite/InstructionTexts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace rbc;

InstructionTexts::InstructionTexts(const Function &F,
                                   ModuleSlotTracker &Slots) {
  raw_string_ostream OS(Listing);
  F.Value::print(OS, Slots);
  Slots.incorporateFunction(F);

  // An instruction is indented by two spaces. Debug records are indented more,
  // as are the further lines of a switch or an invoke, up to a closing `]`.
  const_inst_iterator Next = inst_begin(F);
  const Instruction *Current = nullptr;
  for (StringRef Line : split(Listing, '\n')) {
    if (!Line.starts_with("  ") || Line.ltrim().starts_with("#dbg_"))
      continue;
    if (!Line.starts_with("   ") && !Line.starts_with("  ]")) {
      Current = &*Next++;
      Spans[Current].first = Line.begin() - Listing.data();
    }
    Spans[Current].second = Line.end() - Listing.data();
  }
}

ModuleSlotTracker &SharedSlots::before(const Function &F) {
  if (!Slots || Slots->getModule() != F.getParent() ||
      Slots->getCurrentFunction() == &F)
    Slots = std::make_unique<ModuleSlotTracker>(
        F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  return *Slots;
}
