# scaphe_embed(TARGET FILE...) compiles files into TARGET. For each, such as shaders/fxaa.frag, the
# target's sources can `#include "fxaa.frag.h"` to get `static const char fxaa_frag[]`, which ends
# with an extra zero.
#
# In a shader (.vert, .geom, .frag, .comp or .glsl), each line `#include "PATH"` is replaced by that
# file, once per shader. PATH is relative to the including file or to src/, and may name a C header
# that holds only macros. The result is left in the build tree, under embedded/, as plain GLSL that
# glslangValidator can check; the target TARGET_check_shaders does so, and check_shaders does all.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  include_guard(GLOBAL)
  add_custom_target(check_shaders)

  function(scaphe_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(file IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH file)
      cmake_path(GET file FILENAME name)
      add_custom_command(
        OUTPUT ${folder}/${name}.h
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${folder}/${name}
                -DROOT=${PROJECT_SOURCE_DIR}/src -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPFILE ${folder}/${name}.d
        COMMENT "Embedding ${name}")
      list(APPEND headers ${folder}/${name}.h)
      if(name MATCHES "\\.(vert|geom|frag|comp)$")
        list(APPEND checks COMMAND glslangValidator --quiet ${folder}/${name})
      endif()
    endforeach()
    add_custom_target(${target}_embedded DEPENDS ${headers})
    add_dependencies(${target} ${target}_embedded)
    target_include_directories(${target} PRIVATE ${folder})
    add_custom_target(${target}_check_shaders ${checks} DEPENDS ${target}_embedded)
    add_dependencies(check_shaders ${target}_check_shaders)
  endfunction()
  return()
endif()

cmake_policy(VERSION 3.21)

function(expand_includes file result)
  file(READ ${file} text)
  cmake_path(GET file PARENT_PATH folder)
  string(REGEX MATCHALL "#include \"[^\"]+\"" directives "${text}")
  foreach(directive IN LISTS directives)
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" path ${directive})
    if(EXISTS ${folder}/${path})
      file(REAL_PATH ${folder}/${path} path)
    else()
      file(REAL_PATH ${ROOT}/${path} path)
    endif()
    set(inner "")
    if(NOT path IN_LIST included)
      list(APPEND included ${path})
      expand_includes(${path} inner)
    endif()
    string(REPLACE ${directive} "${inner}" text "${text}")
  endforeach()
  set(included ${included} PARENT_SCOPE)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(included ${INPUT})
if(INPUT MATCHES "\\.(vert|geom|frag|comp|glsl)$")
  expand_includes(${INPUT} text)
  file(WRITE ${OUTPUT} "${text}")
  set(INPUT ${OUTPUT})
endif()
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
cmake_path(GET OUTPUT FILENAME name)
string(MAKE_C_IDENTIFIER ${name} name)
file(WRITE ${OUTPUT}.h "static const char ${name}[] = {${bytes}0};\n")
list(TRANSFORM included REPLACE " " "\\\\ ")
list(JOIN included " " included)
string(REPLACE " " "\\ " rule "${OUTPUT}.h")
file(WRITE ${OUTPUT}.d "${rule}: ${included}\n")
