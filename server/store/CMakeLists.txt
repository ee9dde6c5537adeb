find_package(SQLite3 REQUIRED)

add_library(baize_store STATIC
  checksum.cpp files.cpp memory_store.cpp open.cpp sqlite.cpp sqlite_file.cpp sqlite_store.cpp)
target_include_directories(baize_store PUBLIC ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(baize_store PRIVATE baize_xxhash SQLite::SQLite3)
