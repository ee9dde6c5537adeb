# Debian's Python, since another one on the PATH misses the modules that apt installs.
set(BAIZE_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs the end-to-end tests")

# Each file is one test, so that ctest can run them side by side.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_" "e2e." name ${name})
  add_test(NAME ${name} COMMAND ${BAIZE_PYTHON} -B -m pytest -p no:cacheprovider -q ${file})
  set_tests_properties(${name} PROPERTIES
    LABELS e2e ENVIRONMENT BAIZE_BIN=$<TARGET_FILE_DIR:baize>)
endforeach()
