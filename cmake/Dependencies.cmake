# Finds third-party libraries, and explains how to install a missing one.

# Fails the configuration. It continues until the end, so that one run lists every missing package.
function(tensorproto_report_missing name debian_package conda_package)
  message(SEND_ERROR
    "${name} was not found. Install it with one of these commands:\n"
    "  Debian:      apt-get install ${debian_package}\n"
    "  conda-forge: micromamba install -c conda-forge ${conda_package}\n"
    "If it is outside the system directories, configure with -DCMAKE_PREFIX_PATH=PREFIX.")
endfunction()

# Lets `target` include `directory` under the path `name`, without exposing its sibling directories.
# The remaining arguments precede the path in target_include_directories().
function(tensorproto_expose_directory target name directory)
  set(include_root ${PROJECT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${directory} ${include_root}/${name} SYMBOLIC)
  target_include_directories(${target} ${ARGN} ${include_root})
endfunction()

# Lets `target` include the header-only library that contains `header`, such as fmt/compile.h.
# The library's parent directory can contain the host's libc, which Emscripten must not see.
function(tensorproto_use_header_library target scope header debian_package)
  string(REGEX MATCH "^[^/]+" name ${header})
  find_path(${name}_INCLUDE_DIR ${header} NO_CMAKE_FIND_ROOT_PATH)
  if(${name}_INCLUDE_DIR)
    tensorproto_expose_directory(${target} ${name} ${${name}_INCLUDE_DIR}/${name} SYSTEM ${scope})
  else()
    tensorproto_report_missing(${name} ${debian_package} ${name})
  endif()
endfunction()
