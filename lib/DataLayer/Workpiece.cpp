#include "Workpiece.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace rbc::data;

Image::Image(const Module &M) : Name(M.getModuleIdentifier()) {
  BitcodeWriter Writer(Bitcode);
  Writer.writeModule(M, /*ShouldPreserveUseListOrder=*/true);
  Writer.writeStrtab();
}

Error rbc::data::workOn(Sandbox &Box, std::unique_ptr<Workpiece> &Piece,
                        function_ref<Error()> Work) {
  Error E = Box.run(Work);
  if (Box.wasCutShort())
    BuryPointer(std::move(Piece));
  return E;
}

Expected<std::unique_ptr<Workpiece>> Workpiece::load(Sandbox &Box,
                                                     Loader Load) {
  auto Piece = std::make_unique<Workpiece>();
  if (Error E = workOn(Box, Piece,
                       [&] { return Load(Piece->Context).moveInto(Piece->M); }))
    return E;
  Box.watch(Piece->Context);
  return Piece;
}

Expected<std::unique_ptr<Workpiece>> Workpiece::load(Sandbox &Box,
                                                     const Image &From) {
  return load(Box, [&](LLVMContext &Context) {
    StringRef Bytes(From.Bitcode.data(), From.Bitcode.size());
    return parseBitcodeFile({Bytes, From.Name}, Context);
  });
}
