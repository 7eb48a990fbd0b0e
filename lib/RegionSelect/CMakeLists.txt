add_rbc_library(RBCRegionSelect
  Duplicator.cpp
  Encapsulate.cpp
  RegionChecker.cpp
  RegionPrinter.cpp
  Regions.cpp
  Superblock.cpp
  Traces.cpp)
