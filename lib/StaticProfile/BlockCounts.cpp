#include "rbc/StaticProfile/BlockCounts.h"
#include "rbc/StaticProfile/ModuleProfile.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace rbc;

BlockCounts::BlockCounts(const Function &F, ModuleProfile &Profile)
    : Counts(F.getMaxBlockNumber()) {
  for (const BasicBlock &BB : F)
    Counts[BB.getNumber()] = Profile.count(BB);
  copyProbabilities(F, Profile.frequencies(F));
}

BlockCounts::BlockCounts(const Function &F, double EntryCount)
    : Counts(F.getMaxBlockNumber()) {
  Frequencies Solved = Frequencies::compute(F);
  for (const BasicBlock &BB : F)
    Counts[BB.getNumber()] = EntryCount * Solved.block(BB);
  copyProbabilities(F, Solved);
}

void BlockCounts::copyProbabilities(const Function &F,
                                    const Frequencies &From) {
  FirstEdge.resize(Counts.size());
  for (const BasicBlock &BB : F) {
    FirstEdge[BB.getNumber()] = Probabilities.size();
    for (unsigned I : seq<unsigned>(succ_size(&BB)))
      Probabilities.push_back(From.probability(BB, I));
  }
}

void BlockCounts::add(const BasicBlock &BB, ArrayRef<double> Edges) {
  Counts.resize(BB.getParent()->getMaxBlockNumber());
  FirstEdge.resize(Counts.size());
  double Total = Counts[BB.getNumber()] = sum_of(Edges);
  FirstEdge[BB.getNumber()] = Probabilities.size();
  for (double Edge : Edges)
    Probabilities.push_back(Total > 0 ? Edge / Total : 0);
}

double BlockCounts::block(const BasicBlock &BB) const {
  return BB.getNumber() < Counts.size() ? Counts[BB.getNumber()] : 0;
}

double BlockCounts::probability(const BasicBlock &BB,
                                unsigned Successor) const {
  return block(BB) > 0 ? Probabilities[FirstEdge[BB.getNumber()] + Successor]
                       : 0;
}
