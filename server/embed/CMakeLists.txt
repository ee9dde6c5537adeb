# The pile as a C library: baize::pile is shared, and baize::pile_static is not. Both hold the very
# objects of geometry/ and coverage/ that the server links.

add_library(baize_embed_objects OBJECT arguments.cpp baize_pile.cpp chip_list.cpp game_pile.cpp)
baize_share_headers(baize_embed_objects)
baize_forbid_protobuf(baize_embed_objects)
target_include_directories(baize_embed_objects PRIVATE include)
target_link_libraries(baize_embed_objects PRIVATE baize_coverage)
if(NOT WIN32)
  target_compile_definitions(baize_embed_objects
    PRIVATE [[BAIZE_PILE_API=__attribute__((visibility("default")))]])
endif()

set(parts baize_geometry baize_coverage baize_embed_objects)
set_target_properties(${parts} PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

# The header is the one list of the library's functions.
file(READ include/baize_pile.h header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/baize_pile.h)
string(REGEX MATCHALL "baize_pile_[a-z_]+\\(" functions "${header}")
string(REPLACE "(" "" functions "${functions}")

if(EMSCRIPTEN)
  include(WebAssembly.cmake)
else()
  include(Native.cmake)
endif()
