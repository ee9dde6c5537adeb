# This folder has what its three subfolders share. Each of those is a library too, and they depend
# one way: sessions on tables, and tables on stream.
add_library(baize_service_base STATIC grant.cpp request_kinds.cpp)
baize_share_headers(baize_service_base)
target_link_libraries(baize_service_base PUBLIC baize_codec baize_common baize_records)

add_subdirectory(stream)
add_subdirectory(tables)
add_subdirectory(sessions)
