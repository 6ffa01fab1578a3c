# How kerf's own libraries and tools are declared. A component is a folder, and every .cpp file in
# it belongs to it.

add_custom_target(KerfGenerated)

# Adds each folder under `parent` that has a CMakeLists.txt.
function(kerf_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

function(kerf_configure_target target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_include_directories(${target} SYSTEM PUBLIC
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-unused-parameter
    -Wno-missing-field-initializers -fno-exceptions $<$<BOOL:${KERF_WERROR}>:-Werror>)
  if(KERF_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${KERF_SANITIZE} -fno-sanitize=vptr
      -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${KERF_SANITIZE})
  endif()
  add_dependencies(${target} KerfGenerated)
  set_property(GLOBAL APPEND PROPERTY KERF_TARGETS ${target})
endfunction()

# kerf_add_library(NAME DEPENDENCY...)
function(kerf_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  kerf_configure_target(${name})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Most of the time that a file takes to compile goes into the headers of MLIR, so the libraries that
# use the dialect share one precompiled copy. CMAKE_DISABLE_PRECOMPILE_HEADERS turns that off.
function(kerf_precompile_dialect target)
  if(NOT TARGET KerfPrecompiled)
    set(empty ${PROJECT_BINARY_DIR}/Precompiled.cpp)
    file(CONFIGURE OUTPUT ${empty} CONTENT "")
    add_library(KerfPrecompiled OBJECT ${empty})
    kerf_configure_target(KerfPrecompiled)
    target_precompile_headers(KerfPrecompiled PRIVATE <kerf/Dialect/Ops.h> <mlir/Pass/Pass.h>)
  endif()
  target_precompile_headers(${target} REUSE_FROM KerfPrecompiled)
endfunction()

# kerf_add_tool(NAME DEPENDENCY...)
function(kerf_add_tool name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  kerf_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# kerf_tablegen(OUTPUT INPUT ARGUMENT...) writes OUTPUT, a path under the generated include folder.
function(kerf_tablegen output input)
  set(path ${PROJECT_BINARY_DIR}/include/${output})
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  cmake_path(ABSOLUTE_PATH input)
  list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${path}
    COMMAND ${KERF_TBLGEN} ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/include ${input}
            --write-if-changed -o ${path} -d ${path}.d
    DEPENDS ${input} DEPFILE ${path}.d COMMENT "Generating ${output}" VERBATIM)
  string(MAKE_C_IDENTIFIER ${output} target)
  add_custom_target(${target} DEPENDS ${path})
  add_dependencies(KerfGenerated ${target})
endfunction()

# kerf_embed(TARGET NAME FOLDER) lets TARGET include "NAME.inc", a list of `{path, text},`
# initializers for the files under FOLDER.
function(kerf_embed target name folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${script} COMMENT "Embedding ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
