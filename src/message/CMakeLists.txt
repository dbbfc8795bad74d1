tensorproto_add_layer(message
  DEPENDS base wire schema
  SPEED
    any.cc
    decode.cc
    encode.cc
    maps.cc
    message.cc
    required.cc
  MIN_SIZE
    path.cc
)
