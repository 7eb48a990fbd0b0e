add_rbc_library(RBCLearning CounterMap.cpp LearntCounts.cpp)
