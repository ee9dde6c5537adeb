find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS url)
find_package(OpenSSL REQUIRED)
# Its CMake package also asks for curl and civetweb, which `core` does not need.
find_path(PROMETHEUS_INCLUDE_DIR prometheus/text_serializer.h REQUIRED)
find_library(PROMETHEUS_CORE_LIBRARY prometheus-cpp-core REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# These files need no socket, so the fuzzer can link them without the rest.
add_library(baize_net_route STATIC
  http_reader.cpp http_response.cpp http_status.cpp json_reader.cpp json_values.cpp json_writer.cpp
  owner_url.cpp request_route.cpp)
baize_share_headers(baize_net_route)
target_link_libraries(baize_net_route PUBLIC baize_service Boost::headers
                      PRIVATE baize_base fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)

add_library(baize_net STATIC
  advertise.cpp asio_runtime.cpp connection.cpp connection_registry.cpp descriptors.cpp
  disconnect_log.cpp health_check.cpp http.cpp http_socket.cpp listener.cpp metrics.cpp origins.cpp
  proxy.cpp routes.cpp server.cpp stream.cpp thread_pool.cpp tls_context.cpp websocket.cpp)
# Beast's WebSocket takes as long to compile as all the rest.
set_source_files_properties(websocket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(baize_net SYSTEM PRIVATE ${PROMETHEUS_INCLUDE_DIR})
baize_share_headers(baize_net)
target_link_libraries(baize_net PUBLIC baize_net_route Threads::Threads
                      PRIVATE baize_base Boost::url spdlog::spdlog OpenSSL::SSL
                              ${PROMETHEUS_CORE_LIBRARY})
