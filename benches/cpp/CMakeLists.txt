add_executable(cpp_overhead overhead.cpp)
target_compile_features(cpp_overhead PRIVATE cxx_std_17)
target_link_libraries(cpp_overhead PRIVATE arcway::arcway)
