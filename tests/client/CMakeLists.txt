baize_add_test(client_session_test
  SOURCES connection_test.cpp mirror_test.cpp request_test.cpp watch_test.cpp
  LIBRARIES baize_client)
