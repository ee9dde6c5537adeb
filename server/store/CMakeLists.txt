# The interface that the service uses, the memory store, and what all stores share. It knows no
# database.
add_library(baize_store STATIC checksum.cpp memory_documents.cpp memory_store.cpp)
baize_share_headers(baize_store)
target_link_libraries(baize_store PRIVATE baize_base baize_xxhash)

# Neither database's store knows the other. Only the factory, which is above them, knows both.
add_subdirectory(sqlite)
add_subdirectory(postgres)
add_subdirectory(factory)
