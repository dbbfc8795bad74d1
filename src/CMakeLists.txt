# The layers, lowest first. A layer can depend only on layers that are listed before it.
add_subdirectory(base)
add_subdirectory(wire)
add_subdirectory(schema)
add_subdirectory(message)
add_subdirectory(syntax)
add_subdirectory(text)
add_subdirectory(json)
add_subdirectory(literals)
add_subdirectory(tensor)
add_subdirectory(diff)
add_subdirectory(records)
add_subdirectory(checkpoint)
add_subdirectory(detect)
add_subdirectory(interchange)

# An archive with the objects and headers of all those layers, for the bindings and the tests.
get_property(layers GLOBAL PROPERTY TENSORPROTO_LAYERS)
add_library(tensorproto_internal STATIC)
target_link_libraries(tensorproto_internal PUBLIC ${layers})
# A layer is built only for a target that needs it.
set_target_properties(${layers} tensorproto_internal PROPERTIES EXCLUDE_FROM_ALL ON)

if(EMSCRIPTEN)
  add_subdirectory(bindings)
else()
  add_subdirectory(api)
endif()
