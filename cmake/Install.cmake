# What `cmake --install` puts in place, in three components: programs, library and service.
# server/embed/ adds a fourth, the pile.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(BAIZE_SERVER)
  install(TARGETS baize-server COMPONENT programs)
endif()
if(BAIZE_COMMAND)
  install(TARGETS baize COMPONENT programs)
endif()
install(DIRECTORY proto/baize/v1 DESTINATION ${CMAKE_INSTALL_DATADIR}/baize/proto/baize
        COMPONENT programs FILES_MATCHING PATTERN *.proto)
install(DIRECTORY client-sample/layouts DESTINATION ${CMAKE_INSTALL_DATADIR}/baize
        COMPONENT programs FILES_MATCHING PATTERN *.json)

set_target_properties(baize_client PROPERTIES EXPORT_NAME client)
set_target_properties(baize_proto PROPERTIES EXPORT_NAME proto)
install(TARGETS baize_client baize_proto EXPORT baize-targets COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY client-sample/cpp/include/baize/client proto/baize/wire
                  server/common/baize/wire ${PROJECT_BINARY_DIR}/generated/baize/v1
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/baize COMPONENT library
        FILES_MATCHING PATTERN *.hpp PATTERN *.pb.h)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/baize)
install(EXPORT baize-targets NAMESPACE baize:: DESTINATION ${config_folder} COMPONENT library)
# A program that was written against any earlier release keeps working.
write_basic_package_version_file(baize-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/baize-config.cmake ${PROJECT_BINARY_DIR}/baize-config-version.cmake
        DESTINATION ${config_folder} COMPONENT library)

# Only for the .deb, whose scripts make the user that the service runs as.
if(BAIZE_SERVER)
  install(FILES cmake/debian/baize.service DESTINATION lib/systemd/system
          COMPONENT service EXCLUDE_FROM_ALL)
endif()
