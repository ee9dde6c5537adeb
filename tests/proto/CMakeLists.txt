baize_add_test(wire-test SOURCES wire_test.cpp LIBRARIES baize_proto)
