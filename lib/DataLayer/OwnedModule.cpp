#include "OwnedModule.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace rbc::data;

SerializedModule::SerializedModule(const Module &M)
    : Name(M.getModuleIdentifier()) {
  BitcodeWriter Writer(Bitcode);
  Writer.writeModule(M, /*ShouldPreserveUseListOrder=*/true);
  Writer.writeStrtab();
}

Error rbc::data::runGuarded(Sandbox &Box, std::unique_ptr<OwnedModule> &Owned,
                            function_ref<Error()> Work) {
  Error E = Box.run(Work);
  if (Box.crashed())
    BuryPointer(std::move(Owned));
  return E;
}

Expected<std::unique_ptr<OwnedModule>> OwnedModule::load(Sandbox &Box,
                                                         Loader Load) {
  auto Owned = std::make_unique<OwnedModule>();
  if (Error E = runGuarded(
          Box, Owned, [&] { return Load(Owned->Context).moveInto(Owned->M); }))
    return E;
  Box.watch(Owned->Context);
  return Owned;
}

Expected<std::unique_ptr<OwnedModule>>
OwnedModule::load(Sandbox &Box, const SerializedModule &From) {
  return load(Box, [&](LLVMContext &Context) {
    StringRef Bytes(From.Bitcode.data(), From.Bitcode.size());
    return parseBitcodeFile({Bytes, From.Name}, Context);
  });
}
