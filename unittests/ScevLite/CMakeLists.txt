target_sources(RBCUnitTests PRIVATE
  AlgebraTest.cpp
  DependencePropertyTest.cpp
  GeneratedFunction.cpp
  Interpreter.cpp
  ValuePropertyTest.cpp)
