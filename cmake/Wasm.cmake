# Compile and link options of the WebAssembly modules.

set(wasm_options -msimd128 -flto -fno-exceptions -fno-rtti)
add_compile_options(${wasm_options})
add_compile_definitions(EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT
  OUTPUT_VARIABLE binaryen_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# Defines the module <name>, which is written to the build directory as <name>.wasm, <name>.js and
# <name>-bindings.d.ts.
function(tensorproto_add_wasm_module name)
  set(glue_head ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/glue/head.js)
  set(glue_tail ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/glue/tail.js)
  add_executable(${name})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LINK_DEPENDS "${glue_head};${glue_tail}")
  target_link_options(${name} PRIVATE
    ${wasm_options} -O3 --no-entry
    --profiling-funcs
    # conda-forge does not have the exact Binaryen release that Emscripten expects.
    -Wno-version-check
    # The arena allocates a few large blocks, so the smallest allocator is sufficient.
    -sMALLOC=emmalloc
    # Invokers are generated at build time, so they need no eval.
    -lembind -sEMBIND_AOT -sDYNAMIC_EXECUTION=0 --emit-tsd=${name}-bindings.d.ts
    # The minimal runtime has no code that locates or loads the .wasm file.
    -sMINIMAL_RUNTIME -sENVIRONMENT=web -sFILESYSTEM=0 -sTEXTDECODER=2
    -sMODULARIZE -sEXPORT_NAME=createRuntime -sEXPORT_KEEPALIVE -sWASM_ASYNC_COMPILATION=0
    --extern-pre-js=${glue_head} --extern-post-js=${glue_tail}
    # With the stack at the lowest addresses, an overflow traps and cannot overwrite data.
    -sSTACK_SIZE=2MB -Wl,--stack-first
    -sINITIAL_HEAP=256KB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0)
  # Functions with similar names have similar code, which compresses better when it is adjacent.
  # Only a stack that is about to overflow reaches the first kibibyte, the "low memory".
  add_custom_command(TARGET ${name} POST_BUILD
    COMMAND ${binaryen_root}/bin/wasm-opt ${name}.wasm -o ${name}.wasm
      --enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int
      --low-memory-unused -Os --reorder-functions-by-name
      $<$<BOOL:${TENSORPROTO_PROFILE}>:--debuginfo>
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
    COMMAND_EXPAND_LISTS)
endfunction()
