add_library(baize_records STATIC
  keys.cpp large_replies.cpp list_bets.cpp lookup.cpp queries.cpp recorder.cpp)
baize_share_headers(baize_records)
target_link_libraries(baize_records PUBLIC baize_codec baize_store)
