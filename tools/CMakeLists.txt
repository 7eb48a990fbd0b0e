add_subdirectory(Driver)
add_subdirectory(rbc-opt)
