add_library(baize_codec STATIC
  commands.cpp drop_rows.cpp facts.cpp fingerprint.cpp frame_fit.cpp messages.cpp outputs.cpp
  queries.cpp refusal.cpp replay.cpp row_messages.cpp save.cpp snapshot.cpp unknown_fields.cpp)
baize_add_messages(baize_codec ${PROJECT_SOURCE_DIR}/server
                   codec/facts.proto codec/journal.proto codec/records.proto)
baize_share_headers(baize_codec)
target_link_libraries(baize_codec PUBLIC baize_table baize_proto PRIVATE baize_xxhash)
