# The bindings that both modules have.
add_library(tensorproto_bindings OBJECT)
tensorproto_add_sources(tensorproto_bindings
  SIZE
    binary.cc
    host.cc
    no_printf.cc
    session.cc
    strings.cc
    tensors.cc
    text.cc
  MIN_SIZE
    schemas.cc
)
tensorproto_expose_directory(tensorproto_bindings bindings ${CMAKE_CURRENT_SOURCE_DIR} PUBLIC)
target_link_libraries(tensorproto_bindings PUBLIC tensorproto_internal)
target_link_options(tensorproto_bindings INTERFACE -Wl,--wrap=siprintf)

# The small module has tensors and messages.
tensorproto_add_wasm_module(small)
target_link_libraries(small PRIVATE tensorproto_bindings)
# The compiler has already inlined the hot calls. More inlining at link time adds 3 kB and no speed.
target_link_options(small PRIVATE
  -Wl,-mllvm,-inlinedefault-threshold=25,-mllvm,-inlinehint-threshold=50)

# The full module adds files and tools.
tensorproto_add_wasm_module(full)
target_link_libraries(full PRIVATE tensorproto_bindings)
tensorproto_add_sources(full
  SIZE
    full/checkpoint.cc
    full/checkpoint_writer.cc
    full/convert.cc
    full/dataset.cc
    full/dataset_columns.cc
    full/detect.cc
    full/diff.cc
    full/edit.cc
    full/elementwise.cc
    full/interchange.cc
    full/literals.cc
    full/profile.cc
    full/records.cc
    full/serving.cc
    full/spans.cc
    full/tables.cc
    full/statistics.cc
    full/tensor_statistics.cc
    full/validate.cc
    full/weights.cc
    full/summary.cc
)

add_subdirectory(constants)
