# The libraries as hosts link them. Both forms are made from the archive that the rest of the
# project links, so each source is compiled once.

# Joins the archive into one object and makes its private names local, so that they cannot clash
# with a host's.
function(add_sealed_object archive object)
  target_compile_options(${archive} PRIVATE -fno-lto) # objcopy needs machine code
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:${archive}> -o ${object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=scaphe_* --localize-hidden ${object}
    DEPENDS ${archive}
    VERBATIM)
endfunction()

# A DLL exports the functions that the headers mark SCAPHE_API.
function(write_exports file)
  set(exports "EXPORTS\n")
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nSCAPHE_API [^(]+" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.*[ *\n]([a-z0-9_]+)$" "\\1\n")
    string(APPEND exports ${declarations})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT ${file} CONTENT "${exports}")
endfunction()

# Makes ARCHIVE_shared and ARCHIVE_static, which are installed as scaphe::NAME and
# scaphe::NAME_static. Inside another project, scaphe::NAME follows BUILD_SHARED_LIBS.
function(add_public_libraries archive name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HEADERS;LIBRARIES")
  list(TRANSFORM arg_HEADERS PREPEND ${PROJECT_SOURCE_DIR}/include/scaphe/)
  if(APPLE OR WIN32)
    set(static ${archive})
    write_exports(${PROJECT_BINARY_DIR}/${archive}.def ${arg_HEADERS})
    file(CONFIGURE OUTPUT ${archive}_shared.c CONTENT "#include <scaphe/scaphe.h>\n")
    add_library(${archive}_shared SHARED ${PROJECT_BINARY_DIR}/${archive}_shared.c
                                         ${PROJECT_BINARY_DIR}/${archive}.def)
    target_link_libraries(${archive}_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${archive}>)
    if(MINGW) # so that the DLL needs none of the compiler's beside it
      target_link_options(${archive}_shared PRIVATE -static)
    endif()
  else()
    set(static ${archive}_static)
    set(object ${PROJECT_BINARY_DIR}/${archive}.o)
    add_sealed_object(${archive} ${object})
    add_library(${static} STATIC ${object})
    add_library(${archive}_shared SHARED ${object})
    add_dependencies(${archive}_shared ${static}) # or both would make the object at once
    target_link_libraries(${static} INTERFACE ${arg_LIBRARIES})
    target_link_libraries(${archive}_shared PRIVATE ${arg_LIBRARIES})
    set_target_properties(${static} ${archive}_shared PROPERTIES LINKER_LANGUAGE C)
  endif()
  set_target_properties(${static} PROPERTIES OUTPUT_NAME ${archive} EXPORT_NAME ${name}_static)
  set_target_properties(
    ${archive}_shared
    PROPERTIES OUTPUT_NAME ${archive} EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  foreach(library ${static} ${archive}_shared)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  endforeach()

  add_library(scaphe::${name}_static ALIAS ${static})
  if(BUILD_SHARED_LIBS)
    add_library(scaphe::${name} ALIAS ${archive}_shared)
  else()
    add_library(scaphe::${name} ALIAS ${static})
    if(NOT standalone)
      set_target_properties(${archive}_shared PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endif()
  set(public_libraries ${public_libraries} ${static} ${archive}_shared PARENT_SCOPE)
  set(public_headers ${public_headers} ${arg_HEADERS} PARENT_SCOPE)
endfunction()

add_public_libraries(scaphe scaphe HEADERS scaphe.h scaphe_sun.h LIBRARIES Threads::Threads m)
if(SCAPHE_BUILD_GL)
  add_public_libraries(scaphe_gl gl HEADERS scaphe_gl.h LIBRARIES m)
endif()
