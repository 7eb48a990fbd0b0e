# Not among RBCObjects: every compile loads the plugin, and none needs a JIT.
add_library(RBCSimulator OBJECT
  AccessOrderChecker.cpp
  AddressSpace.cpp
  CodeAddresses.cpp
  Heap.cpp
  Image.cpp
  LibraryMemory.cpp
  MemorySystem.cpp
  Process.cpp
  Simulator.cpp
  Statistics.cpp
  Summary.cpp
  Timeline.cpp
  Timing.cpp
  TimingFast.cpp
  TimingSteps.cpp
  Trace.cpp
  TranslateCalls.cpp
  TranslateOperands.cpp
  TranslateOperations.cpp
  TranslateTags.cpp
  Translator.cpp)
target_link_libraries(RBCSimulator PRIVATE RBCFlags)
target_precompile_headers(RBCSimulator REUSE_FROM RBCPrecompiled)
