# Parsing the standard headers is half of the WebAssembly build's compile time, so they are
# precompiled once. Native builds use unity builds instead, and so detect a missing #include.

# A compiler cache cannot share the objects of a precompiled header between checkouts.
if(EMSCRIPTEN AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  file(CONFIGURE OUTPUT standard_headers.cc CONTENT "")
  add_library(standard_headers OBJECT ${PROJECT_BINARY_DIR}/standard_headers.cc)
  target_compile_options(standard_headers PRIVATE -Os)
  target_precompile_headers(standard_headers PRIVATE
    <algorithm> <array> <bit> <cmath> <cstddef> <cstdint> <functional> <limits> <memory> <optional>
    <span> <string> <string_view> <utility> <vector> <wasm_simd128.h> <emscripten/bind.h>)
endif()

# tensorproto_use_precompiled_headers(<target> <source at -O3>...)
#
# The headers depend on __OPTIMIZE_SIZE__, which -Os and -Oz define, so the listed sources skip them.
function(tensorproto_use_precompiled_headers target)
  if(TARGET standard_headers)
    target_precompile_headers(${target} REUSE_FROM standard_headers)
    set_property(SOURCE ${ARGN} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()
