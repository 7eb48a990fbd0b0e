#include "rbc/Options/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;

Expected<std::unique_ptr<MemoryBuffer>> rbc::readFile(StringRef Path,
                                                      uint64_t MaxMebibytes) {
  auto TooLarge = [&] {
    return createStringError("larger than " + Twine(MaxMebibytes) + " MiB");
  };
  bool IsStandardInput = Path == "-";
  if (uint64_t Size; !IsStandardInput && sys::fs::is_regular_file(Path) &&
                     !sys::fs::file_size(Path, Size)) {
    if (Size > MaxMebibytes << 20)
      return TooLarge();
    return errorOrToExpected(MemoryBuffer::getFile(Path));
  }

  // LLVM reads a stream to its end, however far that is.
  Expected<sys::fs::file_t> Stream = IsStandardInput
                                         ? sys::fs::getStdinHandle()
                                         : sys::fs::openNativeFileForRead(Path);
  if (!Stream)
    return Stream.takeError();
  scope_exit Close([&] {
    if (!IsStandardInput)
      sys::fs::closeFile(*Stream);
  });
  SmallVector<char, 0> Bytes;
  for (char Chunk[1 << 16]; Bytes.size() <= MaxMebibytes << 20;) {
    Expected<size_t> Count = sys::fs::readNativeFile(*Stream, Chunk);
    if (!Count)
      return Count.takeError();
    if (*Count == 0)
      return std::make_unique<SmallVectorMemoryBuffer>(
          std::move(Bytes), IsStandardInput ? "<stdin>" : Path);
    Bytes.append(Chunk, Chunk + *Count);
  }
  return TooLarge();
}

// llvm::writeToOutput renames its temporary file without looking at the
// stream's state, so a full disk would leave half a file. It would also replace
// a pipe or a device.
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

bool rbc::namesFolder(StringRef Path) {
  return Path.ends_with("/") || sys::fs::is_directory(Path);
}
