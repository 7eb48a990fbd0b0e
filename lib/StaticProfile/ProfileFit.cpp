// A function that has no record is new, or training did not link it, and a new
// profile might not change that. A function that has a record with another hash
// has been edited, and the record says how much it matters.

#include "rbc/StaticProfile/ProfileFit.h"
#include "CounterPlan.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace rbc;

constexpr double LeastShareWorthANote = 0.01;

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

ProfileFit ProfileFit::of(const Module &M) {
  if (all_of(M,
             [](auto &F) { return F.isDeclaration() || F.hasProfileData(); }))
    return {};
  auto Profile = openProfileOnCommandLine();
  return Profile ? of(M, *Profile) : ProfileFit();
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
