kerf_add_library(KerfFrontend clang-cpp LLVM)
kerf_embed(KerfFrontend Preludes ${PROJECT_SOURCE_DIR}/lib/Headers/preludes)

# CUDA files include the host's headers, and some of those (stddef.h) come with Clang.
target_compile_definitions(KerfFrontend PRIVATE
  KERF_CLANG_PROGRAM="${LLVM_TOOLS_BINARY_DIR}/clang++"
  KERF_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
