# It runs in every build, and takes a moment when nothing has changed: its outputs are shared with
# other build folders, so this one's timestamps cannot vouch for them.
add_custom_target(baize_web ALL
  COMMAND ${CMAKE_COMMAND} -E env PROTOC=${Protobuf_PROTOC_EXECUTABLE}
          ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/build.cmake
  COMMENT "Checking the web client" VERBATIM)
