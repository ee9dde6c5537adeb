# The tests build this outside the checkout. The target gives clang-tidy its compile command.
add_library(packaging_game OBJECT EXCLUDE_FROM_ALL game/main.cpp)
target_link_libraries(packaging_game PRIVATE baize::client)

# Another project cannot link a library that was built with sanitizers.
if(BAIZE_INSTALL AND NOT BAIZE_SANITIZE)
  add_test(NAME packaging.install
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test-install ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging.install PROPERTIES
    LABELS e2e ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
  if(NOT BAIZE_INSPECTOR)
    set_property(TEST packaging.install APPEND PROPERTY ENVIRONMENT WITHOUT_INSPECTOR=1)
  endif()
endif()
