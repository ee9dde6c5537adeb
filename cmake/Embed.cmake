# Usage: cmake -DOUTPUT=FILE.cpp [-DFOLDER=FOLDER] -P cmake/Embed.cmake
# Writes the definition of server/inspector.hpp, with the files of the folder or with none. An output
# that is already right is left alone, so that nothing is compiled again.
cmake_minimum_required(VERSION 3.25)

set(entries "")
if(FOLDER)
  # Another build folder may be writing the files.
  file(LOCK ${FOLDER}/../.lock)
  file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
  if(NOT names)
    message(FATAL_ERROR "${FOLDER} has no files")
  endif()
  foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "      {\"${name}\", \"${bytes}\"sv},\n")
  endforeach()
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "inspector.hpp"

std::vector<baize::net::File> baize::inspector_files() {
  using namespace std::string_view_literals;
  return {
@entries@  };
}
]])
