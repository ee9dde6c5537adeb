find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)

# It takes the simulated runtime alone from support/, to keep sockets out of the fuzzer's build.
add_library(baize_fuzz_targets STATIC
  csv.cpp frames.cpp http.cpp packs.cpp records.cpp tokens.cpp ../support/simulated_runtime.cpp)
baize_add_messages(baize_fuzz_targets ${PROJECT_SOURCE_DIR}/tests fuzz/script.proto)
target_include_directories(baize_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(baize_fuzz_targets
  PRIVATE baize_client baize_command_input baize_net_route baize_service OpenSSL::Crypto
          spdlog::spdlog)

baize_add_test(fuzz_tests SOURCES replay_test.cpp LIBRARIES baize_fuzz_targets)

# It links with clang alone: scripts/fuzz builds and runs it.
add_executable(baize-fuzzer EXCLUDE_FROM_ALL fuzzer.cpp mutator.cpp)
target_link_libraries(baize-fuzzer PRIVATE baize_fuzz_targets)
target_link_options(baize-fuzzer PRIVATE -fsanitize=fuzzer)
