find_package(OpenSSL REQUIRED)

add_library(baize_client STATIC
  library/client.cpp
  library/connection.cpp
  library/credentials.cpp
  library/inspect.cpp
  library/link.cpp
  library/mirror.cpp
  library/nodes.cpp
  library/pack_reader.cpp
  library/pipeline.cpp
  library/requests.cpp
  library/result.cpp
  library/session.cpp
  library/tls.cpp
  library/watches.cpp)
add_library(baize::client ALIAS baize_client)
target_include_directories(baize_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(baize_client
  PUBLIC baize_proto
  PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL Threads::Threads)

if(BAIZE_COMMAND)
  add_subdirectory(command)
  add_subdirectory(dealer)
endif()
