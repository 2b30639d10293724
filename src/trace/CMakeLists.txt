target_sources(scaphe PRIVATE
  batch.c curve.c light.c regions.c rule.c trace.c tracer.c
  batch/sky.c batch/ways.c
  casters/cutouts.c casters/hierarchy.c casters/mesh_check.c casters/origin.c casters/patches.c
  casters/placing.c
  casters/prepared.c casters/scene.c casters/soup.c)

# The one kernel source, for one instruction set. Nothing else gets such flags.
function(add_kernel isa)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/kernel_${isa}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
#define SIMD_HEADER "trace/simd/@isa@.h"
#define KERNEL_NAME kernel_@isa@
#include "trace/kernel/kernel.h"
]] @ONLY)
  target_sources(scaphe PRIVATE ${source})
  set_source_files_properties(${source} TARGET_DIRECTORY scaphe PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

add_kernel(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC cannot align the stack for wide registers on Windows, yet spills as if it could.
    list(APPEND avx2 -Wa,-muse-unaligned-vector-move)
  endif()
  add_kernel(sse2)
  add_kernel(avx2 ${avx2})
  add_kernel(avx512 ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  add_kernel(neon)
endif()
