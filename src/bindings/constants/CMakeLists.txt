# The program that prints js/src/constants.ts. scripts/steps/constants.js runs it in Node.
add_executable(constants)
tensorproto_add_sources(constants
  MIN_SIZE
    base.cc
    checkpoint.cc
    dataset.cc
    detect.cc
    edit.cc
    message.cc
    records.cc
    summary.cc
    tensor.cc
    weights.cc
)
tensorproto_expose_directory(constants bindings ${CMAKE_CURRENT_SOURCE_DIR}/.. PRIVATE)
target_link_libraries(constants PRIVATE tensorproto_internal)
set_target_properties(constants PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  SUFFIX .cjs)
# The options that select system libraries match those of the modules, so no others are compiled.
target_link_options(constants PRIVATE
  ${wasm_options} -O1 -sMALLOC=emmalloc -sENVIRONMENT=node -sFILESYSTEM=0 -Wno-version-check)
