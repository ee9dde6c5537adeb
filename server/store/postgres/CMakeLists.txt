find_package(PostgreSQL REQUIRED)

add_library(baize_store_postgres STATIC
  documents.cpp lease.cpp postgres_store.cpp schema.cpp session.cpp url.cpp)
baize_share_headers(baize_store_postgres)
target_link_libraries(baize_store_postgres PUBLIC baize_store
                      PRIVATE baize_base PostgreSQL::PostgreSQL Threads::Threads)
