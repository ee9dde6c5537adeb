add_library(baize_store STATIC memory_store.cpp)
target_include_directories(baize_store PUBLIC ${PROJECT_SOURCE_DIR}/server)
