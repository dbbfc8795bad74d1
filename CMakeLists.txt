cmake_minimum_required(VERSION 4.4)

file(READ package.json package_json)
string(JSON package_version GET "${package_json}" version)
project(tensorproto VERSION ${package_version} LANGUAGES CXX)

option(TENSORPROTO_BUILD_TESTS "Build the native tests, which need GoogleTest and libprotobuf" OFF)
option(TENSORPROTO_FUZZ "Instrument the layers for libFuzzer, and build the fuzzer" OFF)
option(TENSORPROTO_PROFILE "Keep function names in the WebAssembly modules, for profilers" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Tidy.cmake)
if(EMSCRIPTEN)
  include(cmake/Wasm.cmake)
endif()
include(cmake/PrecompiledHeaders.cmake)

add_subdirectory(src)
if(NOT EMSCRIPTEN)
  include(cmake/Install.cmake)
endif()

if(TENSORPROTO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/native)
endif()
