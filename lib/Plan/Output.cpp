// llvm::writeToOutput renames its temporary file without looking at the
// stream's state, so a full disk would leave half a file. It would also replace
// a pipe or a device.

#include "rbc/Plan/Output.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

Error rbc::writeWhole(StringRef Path, function_ref<void(raw_ostream &)> Write) {
  auto Fill = [&](raw_ostream &OS) {
    auto &File = static_cast<raw_fd_ostream &>(OS);
    Write(File);
    File.flush();
    std::error_code EC = File.error();
    File.clear_error();
    return errorCodeToError(EC);
  };
  std::error_code EC;
  if (bool IsSpecial; sys::fs::is_other(Path, IsSpecial) || !IsSpecial)
    EC = errorToErrorCode(writeToOutput(Path, Fill));
  else if (raw_fd_ostream Device(Path, EC); !EC)
    EC = errorToErrorCode(Fill(Device));
  return EC ? createFileError(Path, EC) : Error::success();
}
