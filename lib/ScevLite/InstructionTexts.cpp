#include "rbc/ScevLite/InstructionTexts.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;
using namespace rbc;

InstructionTexts::InstructionTexts(const Function &F) {
  struct Marker : AssemblyAnnotationWriter {
    explicit Marker(InstructionTexts &Texts) : Texts(Texts) {}

    void emitInstructionAnnot(const Instruction *,
                              formatted_raw_ostream &OS) override {
      Begin = OS.tell();
    }
    void printInfoComment(const Value &V, formatted_raw_ostream &OS) override {
      Texts.Spans[&V] = {Begin, OS.tell()};
    }

    InstructionTexts &Texts;
    size_t Begin = 0;
  } Marks(*this);
  raw_string_ostream OS(Listing);
  F.print(OS, &Marks);
}
