baize_add_test(command_tests
  SOURCES chip_file_test.cpp numeral_test.cpp output_test.cpp picture_test.cpp
  LIBRARIES baize_command_formats)
