add_library(baize_service_tables STATIC
  commit_pipeline.cpp damage_monitor.cpp document_reader.cpp fair_share.cpp group_committer.cpp
  journal.cpp keys.cpp lease_monitor.cpp live_table.cpp loader.cpp maintenance.cpp
  pending_replies.cpp request_queue.cpp responder.cpp settlement.cpp store_probe.cpp table_lister.cpp
  table_registry.cpp table_state.cpp)
baize_share_headers(baize_service_tables)
target_link_libraries(baize_service_tables PUBLIC baize_service_stream baize_store
                      PRIVATE spdlog::spdlog)
