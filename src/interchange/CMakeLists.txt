tensorproto_add_layer(interchange
  DEPENDS base wire tensor
  SPEED
    csv_cell.cc
  SIZE
    npy_header.cc
    npy_values.cc
    print_numbers.cc
)
