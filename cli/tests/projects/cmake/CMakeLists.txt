cmake_minimum_required(VERSION 3.16)
project(shapes C CXX)
set(CMAKE_CXX_STANDARD 17)

add_library(tally STATIC tally.c)
set_target_properties(tally PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(shapes SHARED shapes.cpp)
target_link_libraries(shapes PRIVATE tally)
target_compile_definitions(shapes PRIVATE [[TITLE="a \"quoted\" $title"]])

add_executable(program main.cpp)
target_link_libraries(program shapes)
