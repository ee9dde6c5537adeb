add_library(baize_simulation STATIC
  actor.cpp auditor.cpp cluster_node.cpp cluster_servers.cpp fake_database.cpp fake_lease.cpp
  fake_shared_store.cpp greedy_watcher.cpp link.cpp lone_server.cpp network.cpp process.cpp record_check.cpp scenario.cpp
  simulation.cpp)
target_link_libraries(baize_simulation PUBLIC baize_test_server)

baize_add_test(simulation-test SOURCES simulation_test.cpp LIBRARIES baize_simulation)
