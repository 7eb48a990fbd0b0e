// Partitions a function into regions: blocks that run about equally often and
// lead to one another.

#ifndef RBC_REGIONSELECT_REGIONS_H
#define RBC_REGIONSELECT_REGIONS_H

#include "rbc/Options/CodeSize.h"
#include "rbc/Options/Options.h"
#include "rbc/StaticProfile/BlockCounts.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace rbc {

struct Region {
  /// The seed, which is the hottest block, comes first.
  llvm::SmallVector<llvm::BasicBlock *, 4> Blocks;
  CodeSize Size;
  double SeedCount = 0;
  /// How many instructions run in the region.
  double Weight = 0;
};

/// Returns \p F's regions, hottest seed first.
std::vector<Region> selectRegions(llvm::Function &F, const BlockCounts &Counts,
                                  const Options &Opts);

/// Checks that each block of \p F is in exactly one of \p Regions, and that
/// each region is connected.
llvm::Error checkPartition(const llvm::Function &F,
                           llvm::ArrayRef<Region> Regions);

/// `print<rbc-regions>`: a module's regions, in the order of their seeds.
class RegionPrinterPass : public llvm::PassInfoMixin<RegionPrinterPass> {
public:
  RegionPrinterPass(llvm::raw_ostream &OS, Options Opts)
      : OS(OS), Opts(std::move(Opts)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
  Options Opts;
};

/// Sorts \p Items, in which each function's are adjacent, hottest first. In
/// function scope a function's items all follow its hottest.
template <typename T, typename FunctionOfT, typename HeatOfT>
void sortByScope(std::vector<T> &Items, Scope SeedScope, FunctionOfT FunctionOf,
                 HeatOfT HeatOf) {
  using Key = decltype(FunctionOf(Items.front()));
  llvm::DenseMap<Key, std::pair<double, int>> Rank;
  if (SeedScope == Scope::Function)
    for (const T &Item : Items) {
      int Position = Rank.size();
      auto &Entry =
          Rank.try_emplace(FunctionOf(Item), 0, -Position).first->second;
      Entry.first = std::max(Entry.first, HeatOf(Item));
    }
  llvm::stable_sort(Items, [&](const T &A, const T &B) {
    return std::pair(Rank.lookup(FunctionOf(A)), HeatOf(A)) >
           std::pair(Rank.lookup(FunctionOf(B)), HeatOf(B));
  });
}

} // namespace rbc

#endif
