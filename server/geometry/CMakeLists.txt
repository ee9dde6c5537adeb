add_library(baize_geometry STATIC crossing.cpp)
target_include_directories(baize_geometry PUBLIC ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(baize_geometry PRIVATE Boost::headers)
# Nothing here reads errno, and setting it keeps a square root from being one instruction.
target_compile_options(baize_geometry PUBLIC -fno-math-errno)
