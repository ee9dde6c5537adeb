add_library(baize_service STATIC
  access.cpp admission.cpp buffer_budget.cpp client_registry.cpp envelope.cpp exchange.cpp
  router.cpp service.cpp session.cpp session_channel.cpp subjects.cpp watches.cpp)
baize_share_headers(baize_service)
target_link_libraries(baize_service PUBLIC baize_service_tables)
target_compile_definitions(baize_service PRIVATE BAIZE_VERSION="${PROJECT_VERSION}")
