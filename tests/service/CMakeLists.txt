# The first five test the whole service through a session. The others each test one of its parts.
baize_add_test(service-test
  SOURCES connection_test.cpp key_test.cpp pack_test.cpp storage_test.cpp watch_test.cpp
          commit_test.cpp history_test.cpp lease_test.cpp queue_test.cpp timer_test.cpp
          watchers_test.cpp
  LIBRARIES baize_test_server)
