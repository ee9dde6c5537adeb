# Someone else's project, which runs the cases through the library. It builds that from a checkout if
# given one, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

if(CHECKOUT)
  set(BAIZE_PILE_ONLY ON)
  add_subdirectory(${CHECKOUT} baize)
else()
  find_package(baize_pile REQUIRED)
endif()

# A cross build must take nothing else from this machine's headers.
find_path(json nlohmann/json.hpp PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${json}/nlohmann ${PROJECT_BINARY_DIR}/include/nlohmann SYMBOLIC)

add_executable(run-cases ../run_cases.cpp)
target_compile_features(run-cases PRIVATE cxx_std_20)
target_include_directories(run-cases PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(run-cases PRIVATE baize::pile)
