find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)

baize_add_test(net_test THREADS
  SOURCES origins_test.cpp ports_test.cpp runtime_test.cpp
  LIBRARIES baize_net OpenSSL::SSL spdlog::spdlog)

baize_add_test(json_test
  SOURCES json_test.cpp LIBRARIES baize_net_route nlohmann_json::nlohmann_json)
