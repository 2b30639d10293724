pkg_check_modules(SCENE_PACKAGES REQUIRED IMPORTED_TARGET jansson libjpeg libpng stb)

file(GLOB scene_sources CONFIGURE_DEPENDS *.c)
add_library(scaphe_scene STATIC ${scene_sources})
target_compile_definitions(scaphe_scene PRIVATE _GNU_SOURCE)
target_link_libraries(scaphe_scene PUBLIC $<TARGET_NAME_IF_EXISTS:scaphe> m
                                   PRIVATE PkgConfig::SCENE_PACKAGES Threads::Threads ${CMAKE_DL_LIBS})

# Assimp is loaded when a file needs it, since linking it would slow every start.
pkg_check_modules(ASSIMP REQUIRED assimp)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
target_include_directories(scaphe_scene SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(scaphe_scene PRIVATE ASSIMP_NAME="libassimp.so.${assimp_major}"
                                                ASSIMP_FOLDER="${ASSIMP_LIBDIR}")
if(CMAKE_C_FLAGS MATCHES "-fsanitize") # they must see the C++ runtime from the start
  target_link_libraries(scaphe_scene PRIVATE -Wl,--push-state,--no-as-needed stdc++ -Wl,--pop-state)
endif()
