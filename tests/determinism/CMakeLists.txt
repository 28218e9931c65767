# Built with the other tests, or alone for a cross build.
cmake_minimum_required(VERSION 3.21)
project(arcway_determinism C)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(../.. arcway)
  enable_testing()
endif()

add_executable(scenario main.c scenario.c)
target_link_libraries(scenario PRIVATE arcway::arcway)
# The inputs must be the same bits too. MSVC fuses nothing unless it is asked to.
target_compile_options(scenario PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:-ffp-contract=off>)
if(WIN32 AND ARCWAY_SHARED)
  add_custom_command(TARGET scenario POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:arcway::arcway> $<TARGET_FILE_DIR:scenario>)
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hash.txt)
file(STRINGS hash.txt hash)
add_test(NAME determinism COMMAND scenario)
set_tests_properties(determinism PROPERTIES PASS_REGULAR_EXPRESSION "^${hash}")
