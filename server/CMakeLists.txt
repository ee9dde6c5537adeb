find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
add_library(baize_xxhash INTERFACE)
target_include_directories(baize_xxhash SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
target_link_libraries(baize_xxhash INTERFACE ${XXHASH_LIBRARY})

# Each folder is one library, and links only the layers below it.
add_subdirectory(base)
add_subdirectory(geometry)
add_subdirectory(coverage)
add_subdirectory(embed)
add_subdirectory(table)
add_subdirectory(codec)
add_subdirectory(store)
add_subdirectory(records)
add_subdirectory(service)
add_subdirectory(net)

set(inspector ${CMAKE_CURRENT_BINARY_DIR}/inspector.cpp)
set(embed -DOUTPUT=${inspector} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
add_library(baize_inspector STATIC ${inspector})
set_target_properties(baize_inspector PROPERTIES UNITY_BUILD OFF)
target_include_directories(baize_inspector PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
if(BAIZE_INSPECTOR)
  add_custom_target(baize_embed
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/client-sample/web/bundle ${embed}
    BYPRODUCTS ${inspector} COMMENT "Checking the embedded inspector" VERBATIM)
  add_dependencies(baize_embed baize_web)
  add_dependencies(baize_inspector baize_embed)
else()
  execute_process(COMMAND ${CMAKE_COMMAND} ${embed} COMMAND_ERROR_IS_FATAL ANY)
endif()

add_executable(baize-server logging.cpp main.cpp options.cpp signals.cpp)
target_compile_definitions(baize-server PRIVATE BAIZE_VERSION="${PROJECT_VERSION}")
target_link_libraries(baize-server
  PRIVATE baize_common baize_inspector baize_net baize_store_factory CLI11::CLI11 spdlog::spdlog)
