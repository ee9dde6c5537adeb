# Someone else's project, which builds each program in its folder against the installed library.
cmake_minimum_required(VERSION 3.25)
project(samples LANGUAGES CXX)

find_package(baize ${WANTED_VERSION} REQUIRED)

file(GLOB sources *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE baize::client)
endforeach()
