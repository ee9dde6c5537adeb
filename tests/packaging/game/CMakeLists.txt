# Someone else's project. It fetches Baize if given a repository, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(baize GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(baize)
else()
  find_package(baize 0.1 REQUIRED)
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE baize::client)
