// Adds up what the paths have counted, at the end of a run.

#include "Timing.h"

using namespace llvm;
using namespace rbc::machine;

void Counts::add(const Counts &Other, uint64_t Times) {
  for (uint64_t Counts::*Field :
       {&Counts::Cycles, &Counts::Instructions, &Counts::Branches,
        &Counts::Mispredicts, &Counts::InstructionMisses, &Counts::Accesses,
        &Counts::DataMisses})
    this->*Field += Other.*Field * Times;
  for (auto [Sum, Stalled] : zip_equal(Stalls, Other.Stalls))
    Sum += Stalled * Times;
  UnitCycles.resize(std::max(UnitCycles.size(), Other.UnitCycles.size()));
  for (auto [Sum, Busy] : zip(UnitCycles, Other.UnitCycles))
    Sum += Busy * Times;
}

Statistics Timing::statistics() {
  std::map<std::pair<const Routine *, unsigned>, BlockStatistics> Blocks;
  auto BlockOf = [&](const Path &P) -> BlockStatistics & {
    return Blocks.try_emplace({P.In, P.Block}, BlockStatistics{P.In, P.Block})
        .first->second;
  };
  StringMap<uint64_t> LibraryCalls;
  for (auto &[Address, Called] : Callees)
    LibraryCalls[Loaded.libraryName(Address)] += Called.Calls;
  for (Path &P : Paths) {
    for (Path::Memo &M : P.Memos)
      settle(P, M);
    Counts Dynamic;
    Dynamic.Mispredicts = P.Mispredicts;
    Dynamic.InstructionMisses = P.InstructionMisses;
    Dynamic.DataMisses = P.DataMisses;
    Dynamic.Stalls[MispredictStall] = P.Mispredicts * MD.MispredictPenalty;
    Dynamic.Stalls[InstructionMissStall] =
        P.InstructionMisses * MD.InstructionCache.Penalty;
    Dynamic.Stalls[DataMissStall] = P.DataMisses * MD.DataCache.Penalty;
    Dynamic.Stalls[LibraryStall] = P.LibraryCycles;
    Dynamic.Cycles = sum_of(Dynamic.Stalls);
    BlockOf(P).Total.add(Dynamic);
  }
  for (auto &[Key, T] : Transitions) {
    auto [P, From] = Key;
    BlockStatistics &B = BlockOf(*P);
    B.Total.add(T.Each, T.Runs);
    B.Runs += T.Runs;
    if (T.Runs > B.UsualRuns) {
      B.UsualRuns = T.Runs;
      B.UsualState = States[From];
      B.UsualLength = P->Code.size();
    }
    if (!P->Library.empty() && T.Runs)
      LibraryCalls[P->Library] += T.Runs;
  }

  for (const Path &P : Paths)
    BlockOf(P).Total.Accesses -= P.Nullified;

  Statistics Result;
  for (BlockStatistics &B : make_second_range(Blocks))
    if (B.Runs)
      Result.Blocks.push_back(std::move(B));
  for (auto &[Name, Calls] : LibraryCalls)
    Result.Library[Name.str()] = {Calls, Calls * MD.libraryCycles(Name)};
  return Result;
}
