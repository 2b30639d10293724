# Runs PROGRAM, the benchmark, on small views. Times are not judged; the two sides' answers are.
cmake_minimum_required(VERSION 3.24)

# Leaves the first view's figures in `row`.
function(run_benchmark)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --runs 1 --json checked.json COMMAND_ERROR_IS_FATAL ANY)
  file(READ checked.json rows)
  string(JSON row GET "${rows}" 0)
  set(row "${row}" PARENT_SCOPE)
endfunction()

function(expect key comparison limit)
  string(JSON value GET "${row}" ${key})
  if(NOT value ${comparison} ${limit})
    message(FATAL_ERROR "${key} is ${value}, which is not ${comparison} ${limit}")
  endif()
endfunction()

# A roof that covers a quarter of a floor, which fills the view from just below the roof.
file(WRITE roof.obj "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 2 3 4\n"
                    "v 0 2 0\nv 9 2 0\nv 9 2 9\nv 0 2 9\nf 5 6 7 8\n")
file(WRITE roof.tsv "name\tmodels\teye\ttarget\tfov\tlight\tlight_xyz\n"
                    "roof\troof.obj\t0,1,0\t0,0,0\t45\tsun\t0,1,0\n")
run_benchmark(roof.tsv)
expect(name STREQUAL roof)
expect(receivers EQUAL 2073600)
expect(blocked EQUAL 518400)
expect(differing EQUAL 0)
foreach(time static_ms moving_ms embree_static_ms embree_moving_ms)
  expect(${time} GREATER 0)
endforeach()

run_benchmark(--shapes --only receivers-10k --order random --isa scalar)
expect(blocked GREATER 1000)
expect(differing LESS 3)

run_benchmark(--only city --sensors 300 --suns 70)
expect(lit GREATER 1000)
expect(differing LESS 10)
