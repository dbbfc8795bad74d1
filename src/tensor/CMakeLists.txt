tensorproto_add_layer(tensor
  DEPENDS base wire message
  SPEED
    build.cc
    content_elements.cc
    convert.cc
    decode_elements.cc
    decode_numbers.cc
    dtype.cc
    header.cc
    lanes.cc
    small_floats.cc
    statistics.cc
    storage.cc
  SIZE
    validate.cc
)
