find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(engine-bench baselines.cpp engine_bench.cpp)
target_link_libraries(engine-bench PRIVATE baize_coverage benchmark::benchmark fmt::fmt)

add_executable(pile-bench pile_bench.cpp)
target_link_libraries(pile-bench PRIVATE baize::pile baize_coverage fmt::fmt)

# These run the real baize-server.
add_library(baize_bench_server STATIC ../durability/server_process.cpp)
target_include_directories(baize_bench_server PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(baize_bench_server
  PRIVATE BAIZE_SERVER_PROGRAM="$<TARGET_FILE:baize-server>")
add_dependencies(baize_bench_server baize-server)
foreach(name load journal)
  add_executable(${name}-bench ${name}_bench.cpp)
  target_link_libraries(${name}-bench
    PRIVATE baize_bench_server baize_client baize_coverage fmt::fmt Threads::Threads)
endforeach()
add_executable(hard-bench hard_bench.cpp overheads.cpp)
target_link_libraries(hard-bench PRIVATE baize_service fmt::fmt)
