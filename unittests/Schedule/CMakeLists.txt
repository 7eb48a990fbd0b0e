target_sources(RBCUnitTests PRIVATE AliasCheckerTest.cpp CheckersTest.cpp LoopCheckersTest.cpp)
