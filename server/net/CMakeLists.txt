find_package(OpenSSL REQUIRED)
# Its CMake package also asks for curl and civetweb, which `core` does not need.
find_path(PROMETHEUS_INCLUDE_DIR prometheus/text_serializer.h REQUIRED)
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core REQUIRED)

add_library(baize_net STATIC
  asio_runtime.cpp connection.cpp descriptors.cpp drop_log.cpp health_check.cpp http.cpp
  listener.cpp metrics.cpp roster.cpp server.cpp site.cpp stream.cpp tls_context.cpp)
target_include_directories(baize_net SYSTEM PRIVATE ${PROMETHEUS_INCLUDE_DIR})
target_link_libraries(baize_net PUBLIC baize_service Threads::Threads
                      PRIVATE spdlog::spdlog OpenSSL::SSL ${PROMETHEUS_CORE_LIBRARY})
