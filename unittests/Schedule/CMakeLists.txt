target_sources(RBCUnitTests PRIVATE CheckersTest.cpp)
