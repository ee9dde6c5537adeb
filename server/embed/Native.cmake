# Links `objects` into the two libraries, and installs those with a CMake package of their own.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(baize_pile SHARED ${objects})
add_library(baize_pile_static STATIC ${objects})
add_library(baize::pile ALIAS baize_pile)
add_library(baize::pile_static ALIAS baize_pile_static)
set_target_properties(baize_pile PROPERTIES EXPORT_NAME pile)
set_target_properties(baize_pile_static PROPERTIES EXPORT_NAME pile_static)
foreach(library baize_pile baize_pile_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()

# Under Microsoft's compiler, baize_pile.lib is the import library of the DLL.
if(NOT MSVC)
  set_target_properties(baize_pile_static PROPERTIES OUTPUT_NAME baize_pile)
endif()
# A program in C needs the runtime of C++ too.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
list(TRANSFORM runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")
target_link_libraries(baize_pile_static INTERFACE ${runtime})

# The shared library exports its own functions alone. Hiding the rest at compile time is not enough,
# since the standard library's templates ask to be visible.
if(WIN32)
  list(JOIN functions "\n" names)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${names}\n")
  target_sources(baize_pile PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
  set_target_properties(baize_pile PROPERTIES PREFIX "")
elseif(APPLE)
  target_link_options(baize_pile PRIVATE "LINKER:-exported_symbol,_baize_pile_*")
else()
  target_link_options(baize_pile
    PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
# Windows does not have MinGW's runtime, so the DLL carries it.
if(MINGW)
  target_link_options(baize_pile PRIVATE -static)
endif()

if(BAIZE_INSTALL)
  set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/baize_pile)
  install(TARGETS baize_pile baize_pile_static EXPORT baize_pile-config COMPONENT pile)
  install(FILES include/baize_pile.h TYPE INCLUDE COMPONENT pile)
  install(EXPORT baize_pile-config NAMESPACE baize:: DESTINATION ${folder} COMPONENT pile)
  write_basic_package_version_file(baize_pile-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/baize_pile-config-version.cmake
          DESTINATION ${folder} COMPONENT pile)
endif()
