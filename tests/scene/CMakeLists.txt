add_library(scene_checks STATIC checks.c fuzz/target.c)
target_compile_definitions(scene_checks PUBLIC SCENE_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_link_libraries(scene_checks PUBLIC app_harness)

# Each test_NAME.c is the test scene_NAME.
file(GLOB scene_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${scene_tests})
  string(REGEX REPLACE "^test_(.*)\\.c$" "scene_\\1" name ${source})
  scaphe_test(${name} SOURCES ${source} LIBRARIES scene_checks)
endforeach()
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(test_scene_limits PRIVATE SANITIZED)
endif()

# fuzz/run builds these with Clang's libFuzzer.
foreach(format obj mtl ply stl gltf glb csv npy)
  add_executable(fuzz_${format} EXCLUDE_FROM_ALL fuzz/entry.c fuzz/target.c)
  target_compile_definitions(fuzz_${format} PRIVATE FUZZ_PATH="${CMAKE_CURRENT_SOURCE_DIR}/samples/input.${format}")
  target_link_libraries(fuzz_${format} PRIVATE scaphe_scene)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer -Wl,--wrap=find_neighbour)
endforeach()
