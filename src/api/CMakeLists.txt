# The implementation of the public C++ API. It is not part of the WebAssembly modules.

find_program(TENSORPROTO_PROTOC protoc)
if(NOT TENSORPROTO_PROTOC)
  tensorproto_report_missing(protoc protobuf-compiler libprotobuf)
endif()
find_path(TENSORPROTO_PROTOBUF_IMPORT_DIR google/protobuf/any.proto)
if(NOT TENSORPROTO_PROTOBUF_IMPORT_DIR)
  tensorproto_report_missing(google/protobuf/any.proto libprotobuf-dev libprotobuf)
endif()

# protoc compiles proto/ into a descriptor set, which builtin_schema.cc embeds.
set(proto_directory ${PROJECT_SOURCE_DIR}/proto)
set(descriptor_set ${CMAKE_CURRENT_BINARY_DIR}/builtin.binpb)
file(GLOB_RECURSE proto_files CONFIGURE_DEPENDS ${proto_directory}/*.proto)
add_custom_command(
  OUTPUT ${descriptor_set}
  COMMAND ${TENSORPROTO_PROTOC} --proto_path=${proto_directory}
          --proto_path=${TENSORPROTO_PROTOBUF_IMPORT_DIR}
          --include_imports --descriptor_set_out=${descriptor_set} ${proto_files}
  DEPENDS ${proto_files}
  COMMENT "Compiling the built-in schemas"
  VERBATIM)

set(api_dependencies base wire schema message syntax text json tensor diff records checkpoint
  dataset statistics)
tensorproto_add_layer(api
  DEPENDS ${api_dependencies}
  SIZE
    builtin_schema.cc
    call.cc
    checkpoint_reader.cc
    compressor.cc
    convert_field_value.cc
    copier.cc
    create_tensor.cc
    dataset.cc
    decode_tensor.cc
    decompressor.cc
    field_path.cc
    format_error.cc
    message.cc
    message_state.cc
    open_dataset.cc
    read_fields.cc
    read_records.cc
    record_writer.cc
    shard_records.cc
    statistics.cc
    tensor.cc
    type_registry.cc
    write_fields.cc
)
target_sources(tensorproto_api PRIVATE ${descriptor_set})
set_source_files_properties(builtin_schema.cc PROPERTIES
  COMPILE_OPTIONS --embed-dir=${CMAKE_CURRENT_BINARY_DIR}
  OBJECT_DEPENDS ${descriptor_set})

# The library that users link. It exposes only the public headers, which need C++23.
list(TRANSFORM api_dependencies REPLACE ".+" "$<TARGET_OBJECTS:tensorproto_\\0>" OUTPUT_VARIABLE objects)
add_library(tensorproto STATIC $<TARGET_OBJECTS:tensorproto_api> ${objects})
add_library(tensorproto::tensorproto ALIAS tensorproto)
target_include_directories(tensorproto INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
target_compile_features(tensorproto INTERFACE cxx_std_23)

# Defines the imported target tensorproto::<library>. The installed package defines it again.
function(tensorproto_use_compression_library library header debian_package conda_package)
  find_path(TENSORPROTO_${library}_INCLUDE_DIR ${header})
  find_library(TENSORPROTO_${library}_LIBRARY ${library})
  add_library(tensorproto::${library} UNKNOWN IMPORTED GLOBAL)
  if(NOT TENSORPROTO_${library}_INCLUDE_DIR OR NOT TENSORPROTO_${library}_LIBRARY)
    tensorproto_report_missing(${conda_package} ${debian_package} ${conda_package})
    return()
  endif()
  set_property(TARGET tensorproto::${library} PROPERTY IMPORTED_LOCATION ${TENSORPROTO_${library}_LIBRARY})
  target_include_directories(tensorproto_api SYSTEM PRIVATE ${TENSORPROTO_${library}_INCLUDE_DIR})
  target_link_libraries(tensorproto PRIVATE tensorproto::${library})
endfunction()

tensorproto_use_compression_library(z zlib.h zlib1g-dev zlib)
tensorproto_use_compression_library(snappy snappy.h libsnappy-dev snappy)
