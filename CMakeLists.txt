cmake_minimum_required(VERSION 3.25)
project(baize VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A game server that knows exactly which chips are covered")

# A project that embeds Baize gets the client library alone, and needs none of the server's
# dependencies.
option(BAIZE_SERVER "Build baize-server" ${PROJECT_IS_TOP_LEVEL})
option(BAIZE_INSPECTOR "Build the web client and the inspector, with Node.js" ${BAIZE_SERVER})
option(BAIZE_COMMAND "Build the baize command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(BAIZE_INSTALL "Install and package what is built" ${PROJECT_IS_TOP_LEVEL})
option(BAIZE_TESTS "Build the tests" OFF)
option(BAIZE_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/Compiler.cmake)

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(Protobuf REQUIRED)

add_subdirectory(proto)
add_subdirectory(client-sample)
if(BAIZE_SERVER)
  add_subdirectory(server)
endif()
if(BAIZE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(BAIZE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
if(BAIZE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BAIZE_BENCHMARKS)
  add_subdirectory(tests/bench)
  add_subdirectory(tests/bench/drivers)
endif()
