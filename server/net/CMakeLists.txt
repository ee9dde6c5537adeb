add_library(baize_net STATIC asio_runtime.cpp connection.cpp listener.cpp server.cpp stream.cpp)
target_link_libraries(baize_net PUBLIC baize_service Threads::Threads PRIVATE spdlog::spdlog)
