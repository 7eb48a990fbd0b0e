#include "rbc/StaticProfile/ProfileFile.h"
#include "CounterPlan.h"
#include "rbc/Options/Files.h"

using namespace llvm;

static constexpr uint64_t MaxMebibytes = 1024;

/// LLVM's reader follows the offsets in the header without checking them.
static Error checkIsWhole(StringRef Bytes) {
  Error CutOff = createStringError("the profile is cut off");
  if (Bytes.size() < sizeof(IndexedInstrProf::Header))
    return CutOff;
  auto Header = IndexedInstrProf::Header::readFromBuffer(Bytes.bytes_begin());
  if (Header &&
      std::max({Header->HashOffset, Header->BinaryIdOffset,
                Header->VTableNamesOffset}) > Bytes.size() - sizeof(uint64_t))
    return CutOff;
  consumeError(std::move(CutOff));
  return Header.takeError();
}

Expected<std::unique_ptr<IndexedInstrProfReader>>
rbc::openProfile(StringRef Path) {
  auto File = readFile(Path, MaxMebibytes);
  if (!File)
    return File.takeError();
  if (RawInstrProfReader64::hasFormat(**File) ||
      RawInstrProfReader32::hasFormat(**File))
    return createStringError(
        "this is a raw profile; run llvm-profdata merge on it");
  if (!IndexedInstrProfReader::hasFormat(**File))
    return createStringError((*File)->getBufferSize() == 0
                                 ? "the file is empty"
                                 : "not a profile from llvm-profdata merge");
  if (Error E = checkIsWhole((*File)->getBuffer()))
    return E;
  return IndexedInstrProfReader::create(std::move(*File));
}

StringRef rbc::symbolOfRecord(StringRef RecordName) {
  RecordName.consume_front(RecordPrefix);
  return RecordName.substr(RecordName.find_last_of(":;") + 1);
}
