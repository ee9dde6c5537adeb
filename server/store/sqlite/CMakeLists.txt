find_package(SQLite3 REQUIRED)

add_library(baize_store_sqlite STATIC
  buffered_log.cpp database.cpp documents.cpp file_access.cpp sqlite_file.cpp sqlite_store.cpp)
baize_share_headers(baize_store_sqlite)
target_link_libraries(baize_store_sqlite PUBLIC baize_store
                      PRIVATE baize_base baize_files SQLite::SQLite3 Threads::Threads)
