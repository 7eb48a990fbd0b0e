add_subdirectory(Driver)
add_subdirectory(rbc)
add_subdirectory(rbc-opt)
add_subdirectory(rbc-sim)
