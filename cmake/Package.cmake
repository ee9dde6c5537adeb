# Two Debian packages: baize, with the programs and a service, and libbaize-dev, with the library.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Baize maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Not the builder's umask, which could hide the folders from other users.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# A package fits the libraries of the release that built it, so its version names that: 1~debian13.
cmake_host_system_information(RESULT system QUERY DISTRIB_ID)
cmake_host_system_information(RESULT release QUERY DISTRIB_VERSION_ID)
string(REGEX REPLACE "[^A-Za-z0-9.~]" "" CPACK_DEBIAN_PACKAGE_RELEASE "1~${system}${release}")

set(CPACK_COMPONENTS_ALL programs library)
if(BAIZE_SERVER)
  list(APPEND CPACK_COMPONENTS_ALL service)
  set(CPACK_DEBIAN_BAIZE_PACKAGE_DEPENDS passwd)
  set(CPACK_DEBIAN_BAIZE_PACKAGE_CONTROL_EXTRA
      ${CMAKE_CURRENT_LIST_DIR}/debian/postinst ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
endif()

set(CPACK_COMPONENT_PROGRAMS_GROUP baize)
set(CPACK_COMPONENT_SERVICE_GROUP baize)
set(CPACK_DEBIAN_BAIZE_PACKAGE_NAME baize)
set(CPACK_DEBIAN_BAIZE_PACKAGE_SECTION net)
set(CPACK_DEBIAN_BAIZE_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_BAIZE_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_BAIZE_DESCRIPTION
    "This package holds baize-server, its systemd service and the baize command.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libbaize-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
# Generated messages work only with the release of protobuf that generated them.
string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" protobuf "${Protobuf_VERSION}")
math(EXPR next "${CMAKE_MATCH_2} + 1")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
    "libprotobuf-dev (>= ${protobuf}), libprotobuf-dev (<< ${CMAKE_MATCH_1}.${next}), libssl-dev")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
    "This package holds the C++ client library, for CMake's find_package(baize).")

include(CPack)
