find_package(SPIRV-Tools REQUIRED CONFIG GLOBAL)
find_package(spirv_cross_c_shared REQUIRED CONFIG GLOBAL)

kerf_add_library(KerfSpirv KerfDialect)
target_link_libraries(KerfSpirv PRIVATE SPIRV-Tools-static spirv-cross-c-shared)
