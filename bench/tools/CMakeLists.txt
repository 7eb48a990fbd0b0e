# Programs that bench/run builds when it needs them.
add_executable(rbc-estimate-bench EXCLUDE_FROM_ALL EstimateBench.cpp)
target_include_directories(rbc-estimate-bench PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(rbc-estimate-bench PRIVATE RBCObjects)

add_executable(scev-lite-bench EXCLUDE_FROM_ALL ScevLiteBench.cpp)
target_link_libraries(scev-lite-bench PRIVATE RBCFlags RBCScevLite)
