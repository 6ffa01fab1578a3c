cmake_minimum_required(VERSION 3.25)
project(Statistics LANGUAGES CXX CUDA)

set(KERF_GIT_URL "" CACHE STRING "Build kerf from this repository, if it is not installed")
if(KERF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Kerf GIT_REPOSITORY "${KERF_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Kerf)
else()
  find_package(Kerf 0.1 REQUIRED)
endif()

add_executable(statistics main.cu)
target_include_directories(statistics PRIVATE include)
target_compile_definitions(statistics PRIVATE BINS=16)

kerf_add_kernels(statistics SOURCES kernels/sum.cu kernels/histogram.cu)
kerf_add_kernels(statistics SOURCES kernels/jagged.metal TO cuda)

enable_testing()
kerf_check_kernels(statistics SOURCES main.cu)
