# Installs the library, its public headers, and the package that find_package(tensorproto) loads.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/tensorproto)

install(TARGETS tensorproto EXPORT tensorproto INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT tensorproto
  NAMESPACE tensorproto::
  FILE tensorproto-targets.cmake
  DESTINATION ${package_directory})

cmake_path(GET TENSORPROTO_z_LIBRARY PARENT_PATH zlib_directory)
cmake_path(GET TENSORPROTO_snappy_LIBRARY PARENT_PATH snappy_directory)
configure_file(cmake/tensorproto-config.cmake.in tensorproto-config.cmake @ONLY)
# Before version 1, a minor release may change the API.
write_basic_package_version_file(tensorproto-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/tensorproto-config.cmake
  ${PROJECT_BINARY_DIR}/tensorproto-config-version.cmake
  DESTINATION ${package_directory})
