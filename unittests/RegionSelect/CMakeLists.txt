target_sources(RBCUnitTests PRIVATE RegionsTest.cpp)
