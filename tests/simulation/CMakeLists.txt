add_library(baize_simulation STATIC actor.cpp auditor.cpp link.cpp simulation.cpp)
target_link_libraries(baize_simulation PUBLIC baize_test_server)

baize_add_test(simulation-test SOURCES simulation_test.cpp LIBRARIES baize_simulation)
