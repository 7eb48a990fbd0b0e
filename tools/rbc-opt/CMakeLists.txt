add_executable(rbc-opt rbc-opt.cpp)
target_link_libraries(rbc-opt PRIVATE RBCDriver RBCObjects)
