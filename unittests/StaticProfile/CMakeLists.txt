target_sources(RBCUnitTests PRIVATE MarkovTest.cpp ModuleProfileTest.cpp)
