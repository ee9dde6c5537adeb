find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the command reads, and what it writes. They need no server, so tests and fuzzers link them
# alone.
add_library(baize_command_input STATIC
  input/chip_file.cpp input/chip_header.cpp input/csv_reader.cpp input/encoding.cpp
  input/json_reader.cpp input/json_tree.cpp input/layout.cpp input/numeral.cpp)
target_include_directories(baize_command_input PUBLIC ..)
target_link_libraries(baize_command_input
  PUBLIC baize_proto PRIVATE Boost::headers fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json)

add_library(baize_command_formats STATIC
  output/events.cpp output/history.cpp output/listing.cpp output/record.cpp output/records.cpp
  output/shape_value.cpp output/text.cpp
  picture/chip_art.cpp picture/frame.cpp picture/labels.cpp picture/outline.cpp
  picture/picture.cpp picture/svg.cpp picture/zone_art.cpp)
target_link_libraries(baize_command_formats
  PUBLIC baize_command_input
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)

add_executable(baize
  access.cpp arguments.cpp connection.cpp main.cpp process.cpp refusals.cpp syntax.cpp
  commands/chips.cpp commands/common.cpp commands/history.cpp commands/import.cpp
  commands/queries.cpp commands/rounds.cpp commands/shapes.cpp commands/tables.cpp
  commands/token.cpp commands/watching.cpp commands/zones.cpp)
target_link_libraries(baize PRIVATE baize_client baize_command_formats baize_common
                                    CLI11::CLI11 fmt::fmt)
# CLI11 runs once, and takes long to optimise.
set_source_files_properties(syntax.cpp PROPERTIES
  COMPILE_DEFINITIONS BAIZE_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)

add_subdirectory(bench)
