cmake_minimum_required(VERSION 3.21)
project(app C)

find_package(RBC REQUIRED)

add_executable(app app.c lib.c)
rbc_enable(app PROFILE app.profdata)
rbc_add_training(train PROFILE app.profdata
                 COMMAND app ${PROJECT_SOURCE_DIR}/typical-input)
