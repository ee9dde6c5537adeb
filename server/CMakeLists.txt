find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
add_library(baize_xxhash INTERFACE)
target_include_directories(baize_xxhash SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_link_libraries(baize_xxhash INTERFACE ${XXHASH_LIBRARY})

# Each folder is one library, and links only the layers below it.
add_subdirectory(geometry)
add_subdirectory(coverage)
add_subdirectory(table)
add_subdirectory(store)
add_subdirectory(service)
add_subdirectory(net)

add_executable(baize-server logging.cpp main.cpp options.cpp signals.cpp)
target_compile_definitions(baize-server PRIVATE BAIZE_VERSION="${PROJECT_VERSION}")
target_link_libraries(baize-server PRIVATE baize_net CLI11::CLI11 spdlog::spdlog)
