# A user's project, which gets arcway in the way that its one variable names.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(FROM_FOLDER)
  add_subdirectory("${FROM_FOLDER}" arcway EXCLUDE_FROM_ALL)
elseif(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(arcway GIT_REPOSITORY "${FROM_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(arcway)
else()
  find_package(arcway CONFIG REQUIRED)
  find_package(arcway ${arcway_VERSION} CONFIG REQUIRED)
endif()

add_executable(use_c use.c)
target_link_libraries(use_c PRIVATE arcway::arcway)

add_executable(use_cpp use.cpp)
target_compile_features(use_cpp PRIVATE cxx_std_17)
target_link_libraries(use_cpp PRIVATE arcway::arcway)
