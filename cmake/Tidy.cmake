# The `tidy` target runs clang-tidy. Each source that passes gets the stamp file tidy/<path>.ok, and
# is checked again only when its translation unit or .clang-tidy changes.

# clang-tidy must parse the standard library of the compiler, not its own.
if(EMSCRIPTEN)
  set(tidy_flags --target=wasm32-unknown-emscripten --sysroot=${EMSCRIPTEN_SYSROOT}
                 -isystem${EMSCRIPTEN_SYSROOT}/include/compat)
else()
  set(tidy_flags ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(FILTER tidy_flags INCLUDE REGEX "/c\\+\\+")
  list(TRANSFORM tidy_flags PREPEND -isystem)
  list(APPEND tidy_flags -nostdinc++)
endif()
# Without carets, clang does not print the count of warnings that it suppressed in system headers.
list(APPEND tidy_flags -fno-caret-diagnostics)

# clang-tidy cannot read another compiler's precompiled header.
set(pch_header ${PROJECT_BINARY_DIR}/CMakeFiles/standard_headers.dir/cmake_pch.hxx)
set(tidy_removed_flags -Xclang -include-pch ${pch_header}.pch -include ${pch_header})
list(TRANSFORM tidy_removed_flags PREPEND --removed-arg=)

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(tidy)
endif()

# tensorproto_add_tidy_unit(<target> <source>...)
#
# Checks sources of `target` as one translation unit.
function(tensorproto_add_tidy_unit target)
  # The WebAssembly build checks the other layers, with the 32-bit types that they are shipped with.
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
             OUTPUT_VARIABLE directory)
  if(NOT PROJECT_IS_TOP_LEVEL OR NOT (EMSCRIPTEN OR directory MATCHES "^(src/api|tests/native)$"))
    return()
  endif()
  set(sources)
  set(stamps)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    list(APPEND sources ${source})
    list(APPEND stamps ${PROJECT_BINARY_DIR}/tidy/${name}.ok)
  endforeach()
  list(GET stamps 0 first_stamp)

  # The main file must have an entry in compile_commands.json.
  get_target_property(is_unity_build ${target} UNITY_BUILD)
  if(is_unity_build)
    set(main_file ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_0_cxx.cxx)
    set(flags)
  else()
    set(flags ${sources})
    list(POP_BACK flags main_file)
    list(TRANSFORM flags PREPEND -include)
  endif()
  # clang-tidy removes -MD and the related options unless they are passed through -Wp.
  list(APPEND flags ${tidy_flags} -Wp,-dependency-file,${first_stamp}.d,-MT,${first_stamp})
  list(TRANSFORM flags PREPEND --extra-arg=)

  add_custom_command(
    OUTPUT ${stamps}
    COMMAND clang-tidy --quiet -p ${PROJECT_BINARY_DIR} --config-file=${PROJECT_SOURCE_DIR}/.clang-tidy
            --checks=-bugprone-suspicious-include ${tidy_removed_flags} ${flags} ${main_file}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamps}
    DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/.clang-tidy
    DEPFILE ${first_stamp}.d
    COMMENT "clang-tidy ${target}"
    VERBATIM)
  string(MAKE_C_IDENTIFIER tidy_${name} unit_target)
  add_custom_target(${unit_target} DEPENDS ${stamps})
  add_dependencies(tidy ${unit_target})
endfunction()
