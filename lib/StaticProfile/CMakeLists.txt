add_rbc_library(RBCStaticProfile
  BlockCounts.cpp
  BlockGraph.cpp
  BlockTraits.cpp
  BranchEstimator.cpp
  BranchTrees.cpp
  CallCounts.cpp
  CallFacts.cpp
  Condition.cpp
  ConditionFeatures.cpp
  ConditionHeuristics.cpp
  CounterPlan.cpp
  CountInference.cpp
  CountRecovery.cpp
  FlowEquations.cpp
  Frequencies.cpp
  Heat.cpp
  Instrument.cpp
  Learn.cpp
  LearningCounters.cpp
  LearntEdges.cpp
  LoopForest.cpp
  LoopKinds.cpp
  Markov.cpp
  ModuleHeat.cpp
  ModuleProfile.cpp
  PlacementEstimate.cpp
  PortableCounts.cpp
  Printers.cpp
  ProfileFile.cpp
  ProfileFit.cpp
  ProfileUse.cpp
  SparseSolver.cpp
  StaticProfilePass.cpp
  Weights.cpp)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
target_link_libraries(RBCStaticProfile PRIVATE Eigen3::Eigen)
# Vector code and the cache sizes it asks the processor for would make the last
# digits of a frequency, and so the compiler's output, depend on the machine.
set_source_files_properties(SparseSolver.cpp PROPERTIES
  COMPILE_DEFINITIONS "EIGEN_DONT_VECTORIZE;EIGEN_NO_CPUID;EIGEN_MPL2_ONLY")
