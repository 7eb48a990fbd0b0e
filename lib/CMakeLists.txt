# A folder uses only those listed before it.
add_subdirectory(Plan)
add_subdirectory(ScevLite)
add_subdirectory(StaticProfile)
add_subdirectory(RegionSelect)
add_subdirectory(FrequentPathLICM)
add_subdirectory(CompileTimeManager)
add_subdirectory(Report)
add_subdirectory(Plugin)
