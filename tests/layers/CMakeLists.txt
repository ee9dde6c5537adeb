# Shows that the build refuses an include which goes against the direction of the layers.

# Preprocesses `header` with the include path of `target`, and expects this complaint.
function(expect_refused target header complaint)
  set(name "layers.${target}_cannot_include_${header}")
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  add_test(NAME ${name}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 "-I$<JOIN:${folders},;-I>" -include ${header}
            -E -x c++ /dev/null -o /dev/null
    COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${complaint}")
endfunction()

function(expect_hidden target header)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/server/${header})
    message(FATAL_ERROR "server/${header} is gone, so hiding it proves nothing")
  endif()
  expect_refused(${target} ${header} "${header}: No such file|${header}' file not found")
endfunction()

foreach(target baize_geometry baize_coverage baize_embed_objects baize_table)
  expect_refused(${target} google/protobuf/message.h "This layer is plain C")
endforeach()

expect_hidden(baize_geometry coverage/pile.hpp)
expect_hidden(baize_coverage table/table.hpp)
expect_hidden(baize_embed_objects table/table.hpp)
expect_hidden(baize_table codec/limits.hpp)
expect_hidden(baize_codec service/limits.hpp)
expect_hidden(baize_store table/table.hpp)
expect_hidden(baize_codec records/recorder.hpp)
expect_hidden(baize_records service/limits.hpp)
expect_hidden(baize_service_base service/stream/history.hpp)
expect_hidden(baize_service_stream service/tables/batches.hpp)
expect_hidden(baize_service_tables service/sessions/session.hpp)
expect_hidden(baize_service net/server.hpp)
