add_library(baize_coverage STATIC archive.cpp picture.cpp pile.cpp repair.cpp rim.cpp)
target_link_libraries(baize_coverage PUBLIC baize_geometry Boost::headers)
