tensorproto_add_layer(summary
  DEPENDS base wire message tensor records
  SPEED
    scan.cc
    tag_table.cc
  SIZE
    hparams.cc
    tensor_values.cc
    values.cc
)
