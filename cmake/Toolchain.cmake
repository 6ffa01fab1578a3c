# Finds LLVM, Clang and MLIR 22, which kerf links as shared libraries.

find_program(KERF_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(KERF_LLVM_CONFIG)
  execute_process(COMMAND ${KERF_LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm_prefix
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${llvm_prefix})
find_package(MLIR REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX} NO_DEFAULT_PATH)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_INSTALL_PREFIX} NO_DEFAULT_PATH)
find_program(KERF_TBLGEN mlir-tblgen REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
