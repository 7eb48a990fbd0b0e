target_sources(RBCUnitTests PRIVATE CheckersTest.cpp LoopCheckersTest.cpp)
