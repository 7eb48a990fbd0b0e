add_rbc_library(RBCRegionSelect
  Encapsulate.cpp
  RegionChecker.cpp
  RegionPrinter.cpp
  Regions.cpp
  Superblock.cpp)
