# Builds the pile's library alone, which needs only a compiler and Boost's headers.

# Headers fit every platform, so a cross build may take those of the machine that it runs on.
find_path(BAIZE_BOOST_HEADERS boost/unordered/unordered_flat_map.hpp
          HINTS ${BOOST_ROOT} ENV BOOST_ROOT PATHS /usr/include /usr/local/include
          PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH
          DOC "The folder that holds boost/, of Boost 1.81 or later")
if(NOT BAIZE_BOOST_HEADERS)
  message(FATAL_ERROR "Baize needs the headers of Boost 1.81 or later. Install them, or name the "
                      "folder that holds boost/ with -DBAIZE_BOOST_HEADERS=FOLDER")
endif()

if(NOT TARGET Boost::headers)
  set(boost ${BAIZE_BOOST_HEADERS})
  # The headers beside boost/ may be those of this machine's C library, so they must stay out.
  if(CMAKE_CROSSCOMPILING AND EXISTS ${boost}/stdio.h)
    set(boost ${PROJECT_BINARY_DIR}/boost-headers)
    file(MAKE_DIRECTORY ${boost})
    file(CREATE_LINK ${BAIZE_BOOST_HEADERS}/boost ${boost}/boost SYMBOLIC)
  endif()
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE ${boost})
endif()

# A game that embeds the library may compile its own code with inexact arithmetic.
add_compile_options($<IF:$<BOOL:${MSVC}>,/fp:precise,-fno-fast-math>)

# A lack of memory reaches the C functions as an exception.
if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
endif()

foreach(layer base geometry coverage embed)
  add_subdirectory(server/${layer})
endforeach()
