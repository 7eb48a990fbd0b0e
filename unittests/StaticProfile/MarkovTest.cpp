#include "rbc/StaticProfile/Markov.h"
#include "gtest/gtest.h"
#include <cmath>
#include <random>

using namespace llvm;
using namespace rbc;

namespace {

struct Chain {
  using Move = std::pair<unsigned, double>;

  /// Adds the next node. Weights need not sum to 1.
  void add(ArrayRef<Move> Moves) {
    double Sum = 0;
    for (auto [To, Weight] : Moves)
      Sum += Weight;
    for (auto [To, Weight] : Moves) {
      Graph.Target.push_back(To);
      Probability.push_back(Weight / Sum);
    }
    Graph.finishNode();
  }
  std::vector<double> solve() const {
    return solveMarkov(Graph, LoopForest(Graph), Probability);
  }

  FlowGraph Graph;
  std::vector<double> Probability;
};

/// A chain that ends, so that its equations have one solution.
Chain randomChain(std::mt19937 &Random, unsigned Size, unsigned Reach) {
  Chain Result;
  for (unsigned Node = 0; Node + 1 < Size; ++Node) {
    SmallVector<Chain::Move> Moves = {
        {std::min<unsigned>(Node + 1 + Random() % 2, Size - 1), 9}};
    for (unsigned Extra = Random() % 3; Extra > 0; --Extra) {
      int To = int(Node + Random() % (2 * Reach)) - int(Reach);
      Moves.push_back({std::clamp<int>(To, 1, Size - 1), Random() % 4});
    }
    std::rotate(Moves.begin(), Moves.begin() + Random() % Moves.size(),
                Moves.end());
    Result.add(Moves);
  }
  Result.add({});
  return Result;
}

void expectFlowIsConserved(const Chain &C) {
  std::vector<double> Visits = C.solve(), Inflow(Visits.size());
  Inflow[0] = 1;
  for (unsigned Node : seq(C.Graph.size()))
    for (unsigned Edge : C.Graph.edges(Node))
      Inflow[C.Graph.Target[Edge]] += Visits[Node] * C.Probability[Edge];
  for (auto [Node, Expected] : enumerate(Inflow)) {
    ASSERT_NEAR(Visits[Node], Expected, 1e-7 * Expected + 1e-9) << Node;
    ASSERT_EQ(Visits[Node] == 0, Expected == 0) << Node;
  }
  EXPECT_NEAR(Visits.back(), 1, 1e-5);
}

// For a long run: --gtest_repeat=N --gtest_shuffle, which varies the seed.
TEST(Markov, ConservesFlowInRandomGraphs) {
  std::mt19937 Random(GTEST_FLAG_GET(shuffle)
                          ? testing::UnitTest::GetInstance()->random_seed()
                          : 1);
  for (unsigned Round = 0; Round < 2000 && !HasFailure(); ++Round)
    expectFlowIsConserved(randomChain(Random, 2 + Round % 40, 1 + Round % 9));
}

TEST(Markov, SolvesLargeIrreducibleGraphs) {
  std::mt19937 Random(2);
  expectFlowIsConserved(randomChain(Random, 3000, 3));
  expectFlowIsConserved(randomChain(Random, 3000, 3000));
}

Chain loopNest(unsigned Depth) {
  Chain Result;
  for (unsigned Node = 0; Node <= Depth; ++Node)
    Result.add({{Node + 1, 1}});
  for (unsigned Level = Depth; Level > 0; --Level)
    Result.add({{Level, 9}, {Result.Graph.size() + 1, 1}});
  Result.add({});
  return Result;
}

TEST(Markov, LosesNoDigitsInADeepNest) {
  std::vector<double> Visits = loopNest(90).solve();
  EXPECT_NEAR(Visits[90] / 1e90, 1, 1e-9);
  EXPECT_NEAR(Visits.back(), 1, 1e-9);
}

TEST(Markov, NeitherOverflowsNorRecurses) {
  std::vector<double> Visits = loopNest(100000).solve();
  EXPECT_EQ(Visits[100000], MaxFrequency);
  EXPECT_NEAR(Visits.back(), 1, 1e-9);
}

TEST(Markov, DoesNotUnderflowToZero) {
  constexpr unsigned Length = 5000;
  Chain C;
  for (unsigned Node = 0; Node < Length; ++Node)
    C.add({{Node + 1, 1}, {Length + 1, 1}});
  C.add({});
  C.add({});
  EXPECT_EQ(C.solve()[Length], MinFrequency);
}

TEST(Markov, KeepsAnEndlessIrreducibleLoopFinite) {
  Chain C;
  C.add({{1, 1}, {2, 1}});
  C.add({{2, 1}});
  C.add({{1, 1}});
  EXPECT_NEAR(C.solve()[1], EndlessTrips / 2, 1e-6);
}

TEST(LoopForest, TellsReducibleLoopsFromOthers) {
  Chain C;
  C.add({{1, 1}});
  C.add({{2, 1}, {3, 1}});
  C.add({{3, 1}});
  C.add({{2, 1}, {1, 1}, {4, 1}});
  C.add({});
  LoopForest Loops(C.Graph);
  EXPECT_TRUE(Loops.isHeader(1) && !Loops.isIrreducible(1));
  EXPECT_TRUE(Loops.isIrreducible(2));
  EXPECT_EQ(Loops.parent(3), 2U);
  EXPECT_TRUE(Loops.contains(1, 3));
  EXPECT_FALSE(Loops.contains(2, 1) || Loops.contains(1, 4));
}

} // namespace
