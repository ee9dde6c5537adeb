add_library(baize_service_stream STATIC
  history.cpp history_chunk.cpp publisher.cpp snapshot.cpp watchers.cpp)
baize_share_headers(baize_service_stream)
target_link_libraries(baize_service_stream PUBLIC baize_service_base)
