# The programs that the Python drivers run, and the comparison with GEOS.

find_package(fmt REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(hall-clients hall_clients.cpp)
target_link_libraries(hall-clients PRIVATE baize_load fmt::fmt)

add_executable(bare-sends bare_sends.cpp)

add_executable(engine-alone engine_alone.cpp)
target_link_libraries(engine-alone PRIVATE baize_coverage fmt::fmt)

add_executable(geos-bench EXCLUDE_FROM_ALL geos_bench.cpp)
target_link_libraries(geos-bench PRIVATE baize_coverage fmt::fmt)
find_package(GEOS 3.10 CONFIG QUIET)
if(GEOS_FOUND)
  target_compile_definitions(geos-bench PRIVATE BAIZE_HAS_GEOS)
  target_link_libraries(geos-bench PRIVATE GEOS::geos_c)
endif()
