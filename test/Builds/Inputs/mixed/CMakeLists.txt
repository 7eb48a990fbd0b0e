# C, C++ and assembly, in a program and libraries of both kinds.
cmake_minimum_required(VERSION 3.21)
project(mixed C CXX ASM)

find_package(RBC 0.1 REQUIRED)
string(APPEND CMAKE_C_FLAGS " -O2 -Wall -Werror -Rpass=rbc")
string(APPEND CMAKE_CXX_FLAGS " -O2 -Wall -Werror -Rpass=rbc")

add_library(words STATIC lib.c)
add_library(greeting SHARED greeting.cpp)
add_executable(app app.c preprocessed.S plain.s)
target_link_libraries(app words greeting)
rbc_enable(app words greeting PROFILE "my profiles/app.profdata" PLAN "${PLAN}"
           ${LTO} OPTIONS untrained=1 ${OPTIONS})
rbc_add_training(train PROFILE "my profiles/app.profdata"
                 COMMAND app typical-input
                 COMMAND app lib.h ${TRAIN_WITH}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# It has only a library that is instrumented, and only the interface target.
add_executable(bare app.c preprocessed.S)
target_link_libraries(bare PRIVATE words RBC::Plugin)
target_link_options(bare PRIVATE -fuse-ld=lld)

install(TARGETS words EXPORT Words)
install(EXPORT Words DESTINATION cmake)
