find_package(GTest REQUIRED)
find_program(KERF_LIT NAMES lit llvm-lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(results ${CMAKE_CURRENT_BINARY_DIR}/results)

# test/Unit/NAME holds the GoogleTest cases of the library KerfNAME.
file(GLOB suites LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/Unit CONFIGURE_DEPENDS
     Unit/*)
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS Unit/${suite}/*.cpp)
  add_executable(Kerf${suite}Tests ${sources})
  kerf_configure_target(Kerf${suite}Tests)
  target_include_directories(Kerf${suite}Tests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(Kerf${suite}Tests PRIVATE Kerf${suite} GTest::gtest_main)
  set_target_properties(Kerf${suite}Tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                        ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit-${suite} COMMAND Kerf${suite}Tests --gtest_output=xml:${results}/${suite}.xml)
endforeach()

# Folders with programs that only tests use.
kerf_add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR})

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${KERF_LIT} -sv --no-progress-bar --xunit-xml-output=${results}/lit.xml
                          ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(lit PROPERTIES TIMEOUT 3600)

# For scripts/count_tests.py, which must notice a suite that left no report.
list(JOIN suites " " names)
file(WRITE ${results}/suites.txt "lit ${names}\n")
