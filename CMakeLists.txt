cmake_minimum_required(VERSION 3.21)
project(scaphe VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers -Werror)
include(cmake/EmbedFiles.cmake)
include_directories(include src)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
enable_testing()

foreach(part src/core src/trace src/solar src/gl src/scene src/render src/app tests bench examples)
  add_subdirectory(${part})
endforeach()
