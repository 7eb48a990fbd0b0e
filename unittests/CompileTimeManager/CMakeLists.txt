target_sources(RBCUnitTests PRIVATE PolicyTest.cpp ProgramBudgetTest.cpp)
