// Partitions a function into regions: blocks that run about equally often and
// lead to one another.

#ifndef RBC_REGIONSELECT_REGIONS_H
#define RBC_REGIONSELECT_REGIONS_H

#include "rbc/Options/CodeSize.h"
#include "rbc/Options/Options.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace rbc {

class Frequencies;
class ModuleProfile;

/// How often one function's blocks and edges run in the whole program.
class BlockCounts {
public:
  /// The profile's own counts, for a function that has not changed since.
  BlockCounts(const llvm::Function &F, ModuleProfile &Profile);
  /// The counts that follow from \p F's branch weights.
  BlockCounts(const llvm::Function &F, double EntryCount);

  /// Takes note of a block that was made later, and its successors' counts.
  void add(const llvm::BasicBlock &BB, llvm::ArrayRef<double> Edges);

  /// 0 for a block that is not known.
  double block(const llvm::BasicBlock &BB) const;
  double probability(const llvm::BasicBlock &BB, unsigned Successor) const;
  double edge(const llvm::BasicBlock &BB, unsigned Successor) const {
    return block(BB) * probability(BB, Successor);
  }

private:
  void copyProbabilities(const llvm::Function &F, const Frequencies &From);

  // By block number.
  std::vector<double> Counts;
  std::vector<unsigned> FirstEdge;
  std::vector<double> Probabilities;
};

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
