find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_custom_target(threaded-tests)

# baize_add_test(NAME [THREADS] SOURCES ... LIBRARIES ...) makes one GoogleTest program. THREADS
# marks the ones that also run under ThreadSanitizer.
function(baize_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "THREADS" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE BAIZE_TESTS_DIRECTORY="${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gtest_main)
  # Tests take far longer to optimise than to run.
  target_compile_options(${name} PRIVATE -O0)
  set(label serial)
  if(test_THREADS)
    set(label threads)
    add_dependencies(threaded-tests ${name})
  endif()
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
endfunction()

add_subdirectory(support)
add_subdirectory(coverage)
add_subdirectory(client)
add_subdirectory(command)
add_subdirectory(e2e)
add_subdirectory(simulation)
add_subdirectory(store)
add_subdirectory(durability)
