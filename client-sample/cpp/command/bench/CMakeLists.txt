# The project's own benchmarks link the load without the command around it.
add_library(baize_load STATIC load.cpp)
target_include_directories(baize_load PUBLIC ../..)
target_link_libraries(baize_load PUBLIC baize_client)

target_sources(baize PRIVATE bench.cpp report.cpp)
target_link_libraries(baize PRIVATE baize_load)
