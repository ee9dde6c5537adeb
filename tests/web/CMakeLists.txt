find_program(BAIZE_NODE NAMES node nodejs REQUIRED)

# The files lie beside the packages that they import. Each is one test, so that ctest can run them
# side by side.
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client-sample/web/test/*.test.js)
# These are slow, and are about the page and the npm package, which no sanitizer sees. The tests of
# inspector.test.js still bring a browser to the sanitized server.
if(BAIZE_SANITIZE)
  list(FILTER files EXCLUDE REGEX "/(dealing|felt|looking|package|past-rounds)\\.test\\.js$")
endif()
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME web.${name} COMMAND ${BAIZE_NODE} ${file})
  set_tests_properties(web.${name} PROPERTIES
    LABELS e2e ENVIRONMENT BAIZE_BIN=$<TARGET_FILE_DIR:baize>)
endforeach()
