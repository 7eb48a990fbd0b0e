target_sources(RBCUnitTests PRIVATE HostPassesTest.cpp)
