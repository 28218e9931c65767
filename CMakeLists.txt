# Builds the library with Cargo and gives the target arcway::arcway. See docs/install.md.
cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(arcway VERSION ${version} DESCRIPTION "Constant-speed motion along curves" LANGUAGES C)

option(ARCWAY_SHARED "arcway::arcway is the shared library" ${BUILD_SHARED_LIBS})
option(ARCWAY_INSTALL "Add arcway's install rules" ${PROJECT_IS_TOP_LEVEL})
option(ARCWAY_TESTS "Build the C++ tests, their benchmark and the determinism scenario" OFF)
set(ARCWAY_RUST_TARGET "" CACHE STRING "The Rust target to build for (default: this machine)")
set(ARCWAY_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

include(cmake/arcway-targets.cmake)
include(cmake/cargo.cmake)
if(ARCWAY_INSTALL)
  include(cmake/install.cmake)
endif()

if(ARCWAY_TESTS)
  enable_language(CXX)
  enable_testing()
  add_subdirectory(tests/determinism)
  add_subdirectory(tests/cpp)
  add_subdirectory(benches/cpp)
endif()
