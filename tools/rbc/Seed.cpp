#include "Seed.h"
#include "rbc/StaticProfile/ProfileFile.h"
#include <cmath>

using namespace llvm;
using namespace rbc;

Expected<LearntCounts> rbc::seedFrom(StringRef ProfilePath) {
  auto Reader = openProfile(ProfilePath);
  if (!Reader)
    return createFileError(ProfilePath, Reader.takeError());
  const ProfileSummary &Summary = (*Reader)->getSummary(/*UseCS=*/false);
  if (Summary.getTotalCount() == 0)
    return createFileError(ProfilePath,
                           createStringError("the profile counted nothing"));
  double Scale = double(AverageLearntCount) * Summary.getNumCounts() /
                 Summary.getTotalCount();

  LearntCounts Seed;
  for (const NamedInstrProfRecord &Record : **Reader) {
    if (Record.Counts.empty())
      continue;
    double Count = std::ceil(*max_element(Record.Counts) * Scale);
    Seed.raise(learntName(symbolOfRecord(Record.Name)), LearntCounts::AnyShape,
               uint64_t(std::min<double>(Count, HotLearntCount)));
  }
  if ((*Reader)->hasError())
    return createFileError(ProfilePath, (*Reader)->getError());
  return Seed;
}
