cmake_minimum_required(VERSION 3.25)
project(Repair LANGUAGES CXX)

find_package(Kerf 0.1 REQUIRED COMPONENTS API)
add_executable(repair main.cpp)
target_link_libraries(repair PRIVATE Kerf::Driver)
