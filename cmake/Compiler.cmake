# Checks the compiler version, and sets the options that all targets share.

if(EMSCRIPTEN)
  if(EMSCRIPTEN_VERSION VERSION_LESS 4.0.9)
    message(FATAL_ERROR "tensorproto requires Emscripten 4.0.9 or later; found ${EMSCRIPTEN_VERSION}.")
  endif()
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR
    "tensorproto requires GCC 16 or later; ${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}.\n"
    "  conda-forge: micromamba install -c conda-forge gxx=16\n"
    "Then configure a new build directory with -DCMAKE_CXX_COMPILER=PATH.")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 26)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT EMSCRIPTEN)
  # The static library can then be linked into a shared library.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

add_compile_options(-Wall -Wextra)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # `#pragma clang loop` limits the size of the WebAssembly code, and does not apply to GCC.
  add_compile_options(-Wno-unknown-pragmas)
  # Sanitizer instrumentation causes false positives of these two warnings.
  add_compile_options("$<$<CONFIG:Sanitizers>:-Wno-maybe-uninitialized;-Wno-mismatched-new-delete>")
  # Without this option, GCC does not inline external functions in position-independent code.
  add_compile_options(-fno-semantic-interposition)
endif()
