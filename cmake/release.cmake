# Builds the release archive for this machine, in build/release:
#   cmake -P cmake/release.cmake
cmake_minimum_required(VERSION 3.21)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH source)
set(build "${source}/build/release")
execute_process(
  COMMAND "${CMAKE_COMMAND}" -S "${source}" -B "${build}" -DCMAKE_INSTALL_LIBDIR=lib
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND "${CMAKE_COMMAND}" --build "${build}" --config Release --target package
  COMMAND_ERROR_IS_FATAL ANY)
