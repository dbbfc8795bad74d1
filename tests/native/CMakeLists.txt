find_package(GTest QUIET)
if(NOT GTest_FOUND)
  tensorproto_report_missing(GoogleTest libgtest-dev gtest)
endif()
# Only protobuf's own package file lists its Abseil dependencies. Debian's package has neither.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE QUIET)
endif()
if(NOT Protobuf_FOUND)
  tensorproto_report_missing(libprotobuf libprotobuf-dev libprotobuf)
endif()

add_library(test_support OBJECT)
tensorproto_add_sources(test_support
  SIZE
    ../fuzz/support/messages.cc
    ../fuzz/support/reference_tables.cc
    ../fuzz/support/target.cc
    support/comparison.cc
    support/core.cc
    support/reference.cc
    support/exact_allocation.cc
)
target_include_directories(test_support PUBLIC . ..)
target_link_libraries(test_support PUBLIC tensorproto_internal protobuf::libprotobuf)
target_compile_definitions(test_support PUBLIC
  TENSORPROTO_BUILTIN_DESCRIPTORS="${PROJECT_SOURCE_DIR}/build/generated/builtin.binpb"
  TENSORPROTO_FUZZ_SEEDS="${PROJECT_SOURCE_DIR}/build/generated/seeds"
  TENSORPROTO_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data"
  TENSORPROTO_TEST_SCHEMAS="${CMAKE_CURRENT_SOURCE_DIR}/schemas"
  # Abseil's hash tables have another layout under ASan, and libprotobuf was built without it.
  NDEBUG_SANITIZER)

# Each fuzz target has its own namespace, because they use the same file-local names.
add_library(fuzz_targets OBJECT)
tensorproto_add_sources(fuzz_targets
  SIZE
    ../fuzz/targets/checkpoint.cc
    ../fuzz/targets/detection.cc
    ../fuzz/targets/editing.cc
    ../fuzz/targets/example_columns.cc
    ../fuzz/targets/feature_lines.cc
    ../fuzz/targets/literals.cc
    ../fuzz/targets/npy.cc
    ../fuzz/targets/record_contents.cc
    ../fuzz/targets/records.cc
    ../fuzz/targets/rest.cc
    ../fuzz/targets/schemas.cc
    ../fuzz/targets/statistics.cc
    ../fuzz/targets/tensors.cc
    ../fuzz/targets/text_and_json.cc
    ../fuzz/targets/weights.cc
    ../fuzz/targets/wire.cc
)
target_link_libraries(fuzz_targets PUBLIC test_support)

add_executable(native_tests)
tensorproto_add_sources(native_tests
  SIZE
    ../fuzz/replay_test.cc
    binary_test.cc
    lanes_test.cc
    small_floats_test.cc
    strings_test.cc
    text_test.cc
    varint_test.cc
)
target_link_libraries(native_tests PRIVATE test_support fuzz_targets GTest::gtest_main)
add_test(NAME native COMMAND native_tests)

add_executable(fuzzer EXCLUDE_FROM_ALL ../fuzz/fuzzer.cc)
tensorproto_add_tidy_unit(fuzzer ../fuzz/fuzzer.cc)
target_link_libraries(fuzzer PRIVATE test_support fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
