baize_add_test(client_session_test
  SOURCES connection_test.cpp contract_test.cpp mirror_test.cpp node_test.cpp request_test.cpp
          watch_test.cpp
  LIBRARIES baize_client baize_test_cases)

# The example in the docs is compiled from the page itself, so that it cannot go stale.
set(page ${PROJECT_SOURCE_DIR}/docs/client-library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
if(NOT text MATCHES "```cpp\n([^`]*)```")
  message(FATAL_ERROR "${page} has no C++ example")
endif()
string(REPLACE "int main(" "int example_main(" example "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT example.cpp CONTENT "@example@" @ONLY)

find_package(spdlog REQUIRED)
baize_add_test(client_network_test THREADS
  SOURCES client_test.cpp crowd_test.cpp house_rules_test.cpp local_server.cpp loopback.cpp
          records_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/example.cpp
  LIBRARIES baize_client baize_net baize_common spdlog::spdlog)
