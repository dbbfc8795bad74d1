tensorproto_add_layer(wire
  DEPENDS base
  SPEED
    packed.cc
    reader.cc
    varint_kernels.cc
    window.cc
    writer.cc
)
