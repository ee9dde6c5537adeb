find_package(SQLite3 REQUIRED)

add_library(baize_faulty_disk STATIC faulty_disk.cpp)
target_include_directories(baize_faulty_disk PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(baize_faulty_disk PRIVATE -O0)
target_link_libraries(baize_faulty_disk PRIVATE SQLite::SQLite3)

baize_add_test(store_test
  SOURCES contract_test.cpp damage_test.cpp fault_test.cpp file_test.cpp
  LIBRARIES baize_store baize_faulty_disk GTest::gmock)
