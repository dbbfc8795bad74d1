# Defines the target of a directory in src/.

# tensorproto_add_sources(<target> [SPEED <source>...] [SIZE <source>...] [MIN_SIZE <source>...])
#
# The keyword selects the optimization level in WebAssembly: SPEED (-O3) for hot loops, MIN_SIZE
# (-Oz) for error messages and other cold code, and SIZE (-Os) for the rest. A native build uses the
# level of its build type for all sources.
#
# Native builds and clang-tidy process the sources as one translation unit, because most of their
# time goes to the standard headers. File-local names must therefore be unique within the target.
function(tensorproto_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SPEED;SIZE;MIN_SIZE")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${target}: expected SPEED, SIZE or MIN_SIZE before ${arg_UNPARSED_ARGUMENTS}.")
  endif()
  target_sources(${target} PRIVATE ${arg_SPEED} ${arg_SIZE} ${arg_MIN_SIZE})
  if(EMSCRIPTEN)
    set_property(SOURCE ${arg_SPEED} PROPERTY COMPILE_OPTIONS -O3)
    set_property(SOURCE ${arg_SIZE} PROPERTY COMPILE_OPTIONS -Os)
    set_property(SOURCE ${arg_MIN_SIZE} PROPERTY COMPILE_OPTIONS -Oz)
    tensorproto_use_precompiled_headers(${target} ${arg_SPEED})
  else()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  tensorproto_add_tidy_unit(${target} ${arg_SPEED} ${arg_SIZE} ${arg_MIN_SIZE})
endfunction()

# tensorproto_add_layer(<name> [DEPENDS <layer>...] <arguments of tensorproto_add_sources>)
#
# Defines the object library tensorproto_<name>. Its include path has only the public headers, its
# own directory and its transitive dependencies, so an include of any other layer does not compile.
function(tensorproto_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;SPEED;SIZE;MIN_SIZE")
  set(target tensorproto_${name})
  foreach(dependency IN LISTS arg_DEPENDS)
    if(NOT TARGET tensorproto_${dependency})
      message(FATAL_ERROR
        "Layer ${name} cannot depend on ${dependency}, which does not precede it in src/CMakeLists.txt.")
    endif()
  endforeach()
  list(TRANSFORM arg_DEPENDS PREPEND tensorproto_)

  add_library(${target} OBJECT)
  tensorproto_add_sources(${target} ${arg_UNPARSED_ARGUMENTS}
    SPEED ${arg_SPEED} SIZE ${arg_SIZE} MIN_SIZE ${arg_MIN_SIZE})
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src/include)
  tensorproto_expose_directory(${target} ${name} ${CMAKE_CURRENT_SOURCE_DIR} PUBLIC)
  # The tests themselves compile faster without optimization.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Sanitizers>:-O1>)
  if(TENSORPROTO_FUZZ)
    # Tracing comparisons would take two thirds of the time, and the seeds have the magic numbers.
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  endif()
  set_property(GLOBAL APPEND PROPERTY TENSORPROTO_LAYERS ${target})
endfunction()
