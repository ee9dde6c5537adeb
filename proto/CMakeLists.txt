# The contract: generated messages, and the few rules that both ends must agree on.

# Compiles `sources`, which are relative to `root`, into `target`.
function(baize_add_messages target root)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${generated})
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN REPLACE "(.*)\\.proto" "${generated}/\\1.pb.cc" OUTPUT_VARIABLE code)
  list(TRANSFORM ARGN REPLACE "(.*)\\.proto" "${generated}/\\1.pb.h" OUTPUT_VARIABLE headers)
  # A private schema may import the public one.
  file(GLOB imported ${PROJECT_SOURCE_DIR}/proto/baize/v1/*.proto)
  add_custom_command(
    OUTPUT ${code} ${headers}
    COMMAND protobuf::protoc --proto_path=${root} --proto_path=${PROJECT_SOURCE_DIR}/proto
            --cpp_out=${generated} ${sources}
    DEPENDS ${sources} ${imported}
    COMMENT "Generating the messages of ${target}")
  target_sources(${target} PRIVATE ${code} ${headers})
  # protoc gives each file the same private names.
  set_source_files_properties(${code} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

add_library(baize_proto STATIC baize/wire/framing.cpp)
baize_add_messages(baize_proto ${CMAKE_CURRENT_SOURCE_DIR}
  baize/v1/baize.proto baize/v1/requests.proto baize/v1/table.proto baize/v1/watch.proto)
target_include_directories(baize_proto PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(baize_proto PUBLIC cxx_std_20)

# The checksum is plain arithmetic. A table links this to include it, and nothing else of the folder.
add_library(baize_checksum INTERFACE)
set(shared ${PROJECT_BINARY_DIR}/layers/baize_checksum)
file(CONFIGURE OUTPUT ${shared}/baize/wire/checksum.hpp
     CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/baize/wire/checksum.hpp\"\n")
target_include_directories(baize_checksum INTERFACE ${shared})
