#include "rbc/StaticProfile/ProfileFile.h"
#include "CounterPlan.h"
#include "rbc/Options/Files.h"
#include "rbc/Options/HostArguments.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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

static std::string profileOnCommandLine() {
  for (StringRef Word : reverse(rbc::hostArguments())) {
    auto [Flag, Value] = Word.split('=');
    if (!is_contained({"-fprofile-instr-use", "-fprofile-use",
                       "-fprofile-instrument-use-path"},
                      Flag))
      continue;
    SmallString<256> Path(Value);
    if (Path.empty() || sys::fs::is_directory(Path))
      sys::path::append(Path, "default.profdata");
    return Path.str().str();
  }
  return "";
}

std::unique_ptr<IndexedInstrProfReader> rbc::openProfileOnCommandLine() {
  std::string Path = profileOnCommandLine();
  return sys::fs::is_regular_file(Path)
             ? expectedToOptional(openProfile(Path)).value_or(nullptr)
             : nullptr;
}

std::optional<uint64_t> rbc::recordedWeight(const Function &F,
                                            IndexedInstrProfReader &Profile) {
  // The front end, LLVM and rbc each name a static function in their own way.
  std::string InIR = getIRPGOFuncName(F);
  std::string InFrontEnd =
      getPGOFuncName(F.getName(), F.getLinkage(),
                     sys::path::filename(F.getParent()->getSourceFileName()));
  std::optional<uint64_t> Largest;
  for (const std::string &Name :
       {InFrontEnd, InIR, RecordPrefix.str() + InIR}) {
    // A hash that is not there gives the largest sum under the name, among the
    // hashes that agree with it in their top bits.
    for (uint64_t Hash : {~uint64_t(0), NamedInstrProfRecord::FUNC_HASH_MASK}) {
      uint64_t Sum = 0;
      handleAllErrors(
          Profile.getInstrProfRecord(Name, Hash, "", &Sum).takeError(),
          [&](const InstrProfError &E) {
            if (E.get() == instrprof_error::hash_mismatch)
              Largest = std::max(Largest.value_or(0), Sum);
          },
          [](const ErrorInfoBase &) {});
    }
  }
  return Largest;
}

static constexpr StringLiteral LinkedAttribute = "rbc-linked";

void rbc::markAsLinked(Function &F) { F.addFnAttr(LinkedAttribute); }

bool rbc::isMarkedAsLinked(const GlobalValue &Symbol) {
  auto *F = dyn_cast<Function>(&Symbol);
  return F && F->hasFnAttribute(LinkedAttribute);
}

// A body that is only there to be inlined has a record too, and proves nothing.
void rbc::markLinkedFunctions(Module &M, IndexedInstrProfReader &Profile) {
  for (Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic() && recordedWeight(F, Profile))
      markAsLinked(F);
}

StringRef rbc::symbolOfRecord(StringRef RecordName) {
  RecordName.consume_front(RecordPrefix);
  return RecordName.substr(RecordName.find_last_of(":;") + 1);
}
