# An example: it is built beside the programs, and not installed.
add_executable(baize-dealer dealer.cpp)
target_link_libraries(baize-dealer PRIVATE baize_client)
