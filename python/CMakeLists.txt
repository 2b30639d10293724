find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

python_add_library(scaphe_python MODULE WITH_SOABI native.c)
set_target_properties(scaphe_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(scaphe_python PRIVATE scaphe)
install(TARGETS scaphe_python LIBRARY DESTINATION scaphe COMPONENT python)

add_library(scaphe_python_baseline MODULE EXCLUDE_FROM_ALL benchmark/baseline.c)
set_target_properties(scaphe_python_baseline PROPERTIES PREFIX "" OUTPUT_NAME baseline)
target_link_libraries(scaphe_python_baseline PRIVATE scaphe)
