find_package(benchmark REQUIRED)
find_package(fmt REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(engine-bench baselines.cpp engine_bench.cpp)
target_link_libraries(engine-bench PRIVATE baize_coverage benchmark::benchmark fmt::fmt)
