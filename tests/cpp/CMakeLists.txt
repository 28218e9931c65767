add_executable(cpp_tests main.cpp)
target_compile_features(cpp_tests PRIVATE cxx_std_17)
target_link_libraries(cpp_tests PRIVATE arcway::arcway)
if(MSVC)
  target_compile_options(cpp_tests PRIVATE /GR- /W4)
else()
  target_compile_options(cpp_tests PRIVATE
    -fno-exceptions -fno-rtti -Werror -Wall -Wextra -pedantic -Wconversion -Wshadow)
endif()

find_package(glm CONFIG QUIET)
if(glm_FOUND)
  target_link_libraries(cpp_tests PRIVATE glm::glm)
  target_compile_definitions(cpp_tests PRIVATE WITH_GLM)
else()
  message(STATUS "GLM was not found, so the C++ tests leave it out")
endif()

add_test(NAME cpp COMMAND cpp_tests)
set_tests_properties(cpp PROPERTIES
  ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${arcway_lib_dir}")
