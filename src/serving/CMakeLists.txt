tensorproto_add_layer(serving
  DEPENDS base json tensor
  SIZE
    parse_rest.cc
    print_rest.cc
)
