kerf_add_library(KerfCommandLine KerfDriver)
kerf_precompile_dialect(KerfCommandLine)

find_program(KERF_LLVM_TBLGEN llvm-tblgen REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
set(KERF_TBLGEN ${KERF_LLVM_TBLGEN})
kerf_tablegen(kerf/CommandLine/Options.inc Options.td -gen-opt-parser-defs)

target_compile_definitions(KerfCommandLine PRIVATE KERF_VERSION="${PROJECT_VERSION}")
