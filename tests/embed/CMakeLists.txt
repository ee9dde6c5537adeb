baize_add_test(embed-test
  SOURCES bad_input_test.cpp heap.cpp memory_test.cpp random_game_test.cpp
  LIBRARIES baize::pile_static baize_coverage_checks)

add_executable(run-cases run_cases.cpp)
set_target_properties(run-cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(run-cases PRIVATE -O0)
target_link_libraries(run-cases PRIVATE baize::pile nlohmann_json::nlohmann_json)
add_test(NAME embed.cases COMMAND run-cases ${PROJECT_SOURCE_DIR}/tests/cases)

# Another program cannot load a library that was built with sanitizers.
if(BAIZE_INSTALL AND NOT BAIZE_SANITIZE)
  add_test(NAME embed.installed COMMAND ${BAIZE_PYTHON} -B -m pytest -p no:cacheprovider -q
                                        ${CMAKE_CURRENT_SOURCE_DIR}/test_installed.py)
  set_tests_properties(embed.installed PROPERTIES
    LABELS e2e ENVIRONMENT BAIZE_BUILD=${PROJECT_BINARY_DIR})
endif()
