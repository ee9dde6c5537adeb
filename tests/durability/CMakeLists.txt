find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)

baize_add_test(durability_test THREADS
  SOURCES audit.cpp cluster_test.cpp crowd.cpp kill_test.cpp limit_race_test.cpp
          server_process.cpp server_test.cpp
  LIBRARIES baize_client baize_net baize_store_sqlite baize_faulty_disk baize_test_database
            spdlog::spdlog SQLite::SQLite3)
target_compile_definitions(durability_test
  PRIVATE BAIZE_SERVER_PROGRAM="$<TARGET_FILE:baize-server>")
add_dependencies(durability_test baize-server)
