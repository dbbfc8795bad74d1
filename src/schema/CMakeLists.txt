tensorproto_add_layer(schema
  DEPENDS base wire
  SIZE
    descriptor.cc
    name_map.cc
    types.cc
  MIN_SIZE
    build_enum.cc
    build_fields.cc
    loader.cc
    names.cc
    unresolved.cc
    well_known.cc
)
