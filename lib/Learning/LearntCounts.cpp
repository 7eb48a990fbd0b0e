#include "rbc/Learning/LearntCounts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace rbc;

/// Sanitizers and macros give one function several shapes, and edits add more.
constexpr size_t MaxVersions = 4;

std::string rbc::learntName(StringRef Symbol) {
  constexpr size_t MaxLength = 64, HashLength = 17;
  auto IsPlain = [](char C) { return isAlnum(C) || is_contained("_.$#", C); };
  StringRef Plain = Symbol.take_while([&](char C) { return C && IsPlain(C); });
  if (!Plain.empty() && Plain == Symbol && Symbol.size() <= MaxLength)
    return Symbol.str();
  return (Plain.take_front(MaxLength - HashLength) + "#" +
          utohexstr(xxh3_64bits(Symbol), /*LowerCase=*/true))
      .str();
}

bool LearntCounts::Record::isHot() const {
  return any_of(Counts, [](uint64_t Count) { return Count >= HotLearntCount; });
}

unsigned LearntCounts::read(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  unsigned Number = 0, FirstBad = 0;
  SmallVector<StringRef> Words;
  SmallVector<uint64_t> Counts;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    Words.clear();
    SplitString(Line, Words);
    if (Words.empty() ||
        is_contained({"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, Words[0]))
      continue;
    Counts.clear();
    uint64_t Shape;
    if (Words.size() >= 3 && to_integer(Words[1], Shape, 16) &&
        all_of(drop_begin(Words, 2), [&](StringRef Word) {
          return to_integer(Word, Counts.emplace_back(), 10);
        }))
      raise(Words[0], Shape, Counts);
    else if (!FirstBad)
      FirstBad = Number;
  }
  return FirstBad;
}

void LearntCounts::write(raw_ostream &OS) const {
  // A reader that takes only the start of a long text gets what matters most.
  for (bool Hot : {true, false}) {
    for (const auto &[Name, Versions] : ByName) {
      for (const Record &R : Versions) {
        if (R.isHot() != Hot)
          continue;
        OS << Name << ' ' << utohexstr(R.Shape, /*LowerCase=*/true);
        for (size_t Index : seq(std::max<size_t>(R.Counts.size(), 1)))
          OS << ' ' << R.count(Index);
        OS << '\n';
      }
    }
  }
}

ArrayRef<LearntCounts::Record> LearntCounts::versions(StringRef Name) const {
  auto It = ByName.find(Name);
  return It == ByName.end() ? ArrayRef<Record>() : ArrayRef(It->second);
}

const LearntCounts::Record *LearntCounts::find(StringRef Name,
                                               uint64_t Shape) const {
  for (const Record &R : versions(Name))
    if (R.Shape == Shape)
      return &R;
  return nullptr;
}

bool LearntCounts::isHot(StringRef Name) const {
  return any_of(versions(Name), std::mem_fn(&Record::isHot));
}

void LearntCounts::raise(StringRef Name, uint64_t Shape,
                         ArrayRef<uint64_t> Counts) {
  std::vector<Record> &Versions = ByName[Name.str()];
  auto It = find_if(Versions, [&](Record &R) { return R.Shape == Shape; });
  if (It == Versions.end()) {
    auto Oldest = find_if_not(Versions, std::mem_fn(&Record::isHot));
    if (Versions.size() >= MaxVersions && Oldest != Versions.end())
      Versions.erase(Oldest);
    It = Versions.insert(Versions.end(), {Shape, {}});
  }
  while (!Counts.empty() && Counts.back() == 0)
    Counts = Counts.drop_back();
  It->Counts.resize(std::max(It->Counts.size(), Counts.size()));
  for (auto [Old, New] : zip(It->Counts, Counts))
    Old = std::max(Old, New);
}
