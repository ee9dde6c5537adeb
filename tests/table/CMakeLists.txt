baize_add_test(table-test
  SOURCES command_test.cpp game_test.cpp model_test.cpp polygon_test.cpp polygon_throw_test.cpp
          refusal_test.cpp throw_test.cpp
  LIBRARIES baize_coverage_checks baize_test_cases baize_test_server)
