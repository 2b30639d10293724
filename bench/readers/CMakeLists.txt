pkg_check_modules(ASSIMP_LINKED REQUIRED IMPORTED_TARGET assimp)
add_executable(scaphe-bench-readers main.c)
target_link_libraries(scaphe-bench-readers PRIVATE scaphe_scene PkgConfig::ASSIMP_LINKED)
