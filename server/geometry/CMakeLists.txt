add_library(baize_geometry STATIC box_tree.cpp center.cpp crossing.cpp polygon.cpp)
baize_share_headers(baize_geometry)
baize_forbid_protobuf(baize_geometry)
target_link_libraries(baize_geometry PUBLIC baize_base PRIVATE Boost::headers)
# Nothing here reads errno, and setting it keeps a square root from being one instruction.
if(NOT MSVC)
  target_compile_options(baize_geometry PUBLIC -fno-math-errno)
endif()
