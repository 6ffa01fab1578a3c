cmake_minimum_required(VERSION 3.25)
project(Rows LANGUAGES CXX CUDA)

find_package(Kerf 0.1 REQUIRED)

add_executable(rows main.cu)
target_compile_features(rows PRIVATE cuda_std_17)
kerf_add_kernels(rows SOURCES rows.cu HOST cuda)
