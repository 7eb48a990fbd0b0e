target_sources(RBCUnitTests PRIVATE FrequentPathTest.cpp)
