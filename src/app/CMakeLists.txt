pkg_check_modules(APP_PACKAGES REQUIRED IMPORTED_TARGET GLOBAL libpng jansson glfw3 stb)

# Each NAME_command.c defines NAME_command, and so becomes a row of the command table.
file(GLOB app_sources CONFIGURE_DEPENDS *.c viewer/*.c sun/*.c)
list(FILTER app_sources EXCLUDE REGEX "/main\\.c$")
foreach(name render view compare query sun info)
  if("${CMAKE_CURRENT_SOURCE_DIR}/${name}_command.c" IN_LIST app_sources)
    string(APPEND command_rows "COMMAND(${name})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${command_rows}")

# The option parser and output files, which the benchmarks use too.
set(frame_sources command.c help.c output.c values.c)
add_library(scaphe_app_frame STATIC ${frame_sources})
target_compile_definitions(scaphe_app_frame PUBLIC _GNU_SOURCE)
target_link_libraries(scaphe_app_frame PUBLIC m)
list(TRANSFORM frame_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM app_sources ${frame_sources})

# All but main, so that tests can call the parts.
add_library(scaphe_app STATIC ${app_sources})
target_compile_options(scaphe_app PRIVATE -fno-math-errno)
set(SCAPHE_LEGEND_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf CACHE FILEPATH
    "The TrueType font that a heat map's legend reads when it is drawn")
set_source_files_properties(sun/lettering.c PROPERTIES
                            COMPILE_DEFINITIONS LEGEND_FONT="${SCAPHE_LEGEND_FONT}")
target_link_libraries(scaphe_app PUBLIC scaphe_app_frame PkgConfig::APP_PACKAGES)
foreach(part scaphe_render scaphe_scene scaphe_gl scaphe)
  target_link_libraries(scaphe_app PUBLIC $<TARGET_NAME_IF_EXISTS:${part}>)
endforeach()

add_executable(scaphe_command main.c)
set_target_properties(scaphe_command PROPERTIES OUTPUT_NAME scaphe)
target_include_directories(scaphe_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(scaphe_command PRIVATE scaphe_app)
