# Gives find_package(baize) the target baize::client.

include(CMakeFindDependencyMacro)
find_dependency(OpenSSL)
find_dependency(Protobuf)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/baize-targets.cmake)
