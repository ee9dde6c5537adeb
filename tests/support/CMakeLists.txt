add_library(baize_test_cases STATIC cases.cpp)
target_include_directories(baize_test_cases PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(baize_test_cases
  PRIVATE BAIZE_CASES_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/cases")
target_compile_options(baize_test_cases PRIVATE -O0)
target_link_libraries(baize_test_cases PUBLIC nlohmann_json::nlohmann_json)

find_package(spdlog REQUIRED)
# Optimised like the server, since the simulation spends much of its time here.
add_library(baize_test_server STATIC
  model.cpp pictures.cpp random_requests.cpp record_model.cpp rule_model.cpp
  simulated_runtime.cpp test_server.cpp)
target_include_directories(baize_test_server PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(baize_test_server PUBLIC baize_client baize_service PRIVATE spdlog::spdlog)
