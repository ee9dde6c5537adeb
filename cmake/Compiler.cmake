# Compiler settings that all of Baize's targets share.

option(BAIZE_WERROR "Treat warnings as errors" OFF)
set(BAIZE_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  # Most of a file's compile time goes to the headers of protobuf, Asio and GoogleTest, so the files
  # of a target are compiled together. Private names must therefore differ within a target.
  option(CMAKE_UNITY_BUILD "Compile the files of a target together" ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  find_program(BAIZE_CCACHE ccache)
  if(BAIZE_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${BAIZE_CCACHE})
  endif()
endif()

# Only the pile's library is meant for Microsoft's compiler, which takes none of the options below.
if(MSVC)
  add_compile_options(/utf-8)
  return()
endif()

add_compile_options(-Wall -Wextra)
# A failed assertion names its file as the repository does.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(BAIZE_WERROR)
  add_compile_options(-Werror)
endif()

if(BAIZE_SANITIZE)
  add_compile_options(-fsanitize=${BAIZE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  if(BAIZE_SANITIZE MATCHES undefined)
    # This check opens a pipe, and so reports sound objects once a test has used up all open files.
    add_compile_options(-fno-sanitize=vptr)
  endif()
  add_link_options(-fsanitize=${BAIZE_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # g++ warns of the fences in Asio, which TSan does not model, and its flow analysis reports
    # false uninitialised values in instrumented code.
    add_compile_options(-Wno-tsan -Wno-maybe-uninitialized)
  endif()
endif()

# g++ takes a source file that a unity build includes for a header.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  add_compile_options(-Wno-subobject-linkage)
endif()

# g++ 12 reports overlapping copies inside std::string's operator+ (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()
