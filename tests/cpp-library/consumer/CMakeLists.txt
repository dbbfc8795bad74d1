# A separate project that sees only the installed files.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

# The package must raise this to the standard that its headers need.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

find_package(tensorproto ${EXPECTED_VERSION} EXACT CONFIG REQUIRED)
link_libraries(tensorproto::tensorproto)

add_executable(inspect inspect.cc)
add_executable(api_tests check.cc message_tests.cc tensor_tests.cc file_tests.cc dataset_tests.cc)

add_library(plugin SHARED plugin.cc)
add_executable(plugin_host plugin_host.cc)
set_property(TARGET plugin PROPERTY INTERFACE_LINK_LIBRARIES "")
set_property(TARGET plugin_host PROPERTY LINK_LIBRARIES plugin)

foreach(source IN LISTS EXAMPLE_SOURCES)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
endforeach()
