baize_add_test(geometry-test
  SOURCES geometry_test.cpp polygon_test.cpp
  LIBRARIES baize_geometry baize_test_cases Boost::headers)
