tensorproto_add_layer(diff
  DEPENDS base wire message text tensor
  SPEED
    elementwise.cc
  SIZE
    diff.cc
    elements.cc
    format.cc
    name_index.cc
    tensor_type.cc
    unknown.cc
    values.cc
)
