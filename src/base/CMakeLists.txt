tensorproto_add_layer(base
  SIZE
    arena.cc
    base64.cc
    buffer.cc
    error.cc
    numbers.cc
    round_decimal.cc
    string_table.cc
    utf8.cc
  MIN_SIZE
    concat.cc
    context.cc
    nearest.cc
)

tensorproto_use_header_library(tensorproto_base PUBLIC fmt/compile.h libfmt-dev)
tensorproto_use_header_library(tensorproto_base PRIVATE fast_float/fast_float.h libfast-float-dev)
target_compile_definitions(tensorproto_base PUBLIC FMT_HEADER_ONLY)
if(EMSCRIPTEN)
  # Locale support would be a third of the module. Format strings are checked at compile time, and
  # fmt's run-time error handler would link printf and RTTI.
  target_compile_definitions(tensorproto_base PUBLIC FMT_USE_LOCALE=0)
  target_compile_options(tensorproto_base PUBLIC "-DFMT_THROW(error)=__builtin_trap()")
else()
  # SIMDe implements WebAssembly's SIMD intrinsics for the host.
  tensorproto_use_header_library(tensorproto_base PUBLIC simde/wasm/simd128.h libsimde-dev)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC reports a false positive in the code that it inlines from fmt 9, which Debian 12 has.
  set_property(SOURCE numbers.cc APPEND PROPERTY COMPILE_OPTIONS -Wno-array-bounds)
endif()
# The native tests link their own definitions instead of these two object files.
set_property(SOURCE arena.cc buffer.cc PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
