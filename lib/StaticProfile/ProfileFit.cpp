// A function that has no record is new, or training did not link it, and a new
// profile might not change that. A function that has a record with another hash
// has been edited, and the record says how much it matters.

#include "rbc/StaticProfile/ProfileFit.h"
#include "CounterPlan.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace rbc;

constexpr double LeastShareWorthANote = 0.01;

/// The sum of the counts that the profile has under \p F's name.
static std::optional<uint64_t> recordedWeight(const Function &F,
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

ProfileFit ProfileFit::of(const Module &M, IndexedInstrProfReader &Profile) {
  // Every program has a main, and most have the same inline functions. Only the
  // others tell whether training saw this file, or the code that it calls.
  const Function *Main = M.getFunction("main");
  auto Telling = make_filter_range(M, [&](const Function &F) {
    return &F != Main && !F.isIntrinsic() && !hasCopiesElsewhere(F);
  });
  auto Own = make_filter_range(Telling, std::not_fn(&Function::isDeclaration));
  auto IsKnown = [&](const Function &F) {
    return F.hasProfileData() || recordedWeight(F, Profile);
  };
  ProfileFit Fit;
  if (!Own.empty() && none_of(Own, IsKnown)) {
    Fit.IsOfAnotherProgram = Main && !Main->isDeclaration() &&
                             !Main->hasProfileData() &&
                             none_of(Telling, IsKnown);
    return Fit;
  }

  double Total = Profile.getSummary(/*UseCS=*/false).getTotalCount();
  uint64_t Largest = 0;
  for (const Function &F : M) {
    if (F.isDeclarationForLinker() || F.hasProfileData())
      continue;
    uint64_t Weight = recordedWeight(F, Profile).value_or(0);
    if (Weight == 0)
      continue;
    ++Fit.NumStale;
    Fit.StaleShare += Weight / Total;
    if (Weight > Largest) {
      Largest = Weight;
      Fit.HottestStale = demangle(F.getName());
    }
  }
  return Fit;
}

/// Clang keeps the path of its profile from plugins.
static std::string profileOnCommandLine() {
  auto File = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!File)
    return "";
  SmallVector<const char *> Words;
  for (StringRef Word : split((*File)->getBuffer(), '\0'))
    Words.push_back(Word.empty() ? "" : Word.data());
  BumpPtrAllocator Memory;
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Words));

  for (StringRef Word : reverse(Words)) {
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

ProfileFit ProfileFit::of(const Module &M) {
  if (all_of(M,
             [](auto &F) { return F.isDeclaration() || F.hasProfileData(); }))
    return {};
  std::string Path = profileOnCommandLine();
  if (!sys::fs::is_regular_file(Path))
    return {};
  auto Profile = expectedToOptional(openProfile(Path));
  return Profile ? of(M, **Profile) : ProfileFit();
}

std::string ProfileFit::complaint() const {
  if (IsOfAnotherProgram)
    return "the profile matches none of this program's functions, so they are "
           "compiled as if there were none";
  if (StaleShare < LeastShareWorthANote)
    return "";
  std::string Others =
      NumStale > 1 ? formatv(" and {0} more", NumStale - 1).str() : "";
  return formatv("'{0}'{1} changed after the profile was taken, and had {2:P0} "
                 "of its counts; take a new profile",
                 HottestStale, Others, StaleShare);
}
