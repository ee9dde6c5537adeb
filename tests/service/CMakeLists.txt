baize_add_test(service-test
  SOURCES connection_test.cpp storage_test.cpp watch_test.cpp
  LIBRARIES baize_test_server)
