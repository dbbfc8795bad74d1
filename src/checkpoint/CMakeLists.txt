tensorproto_add_layer(checkpoint
  DEPENDS base wire tensor records
  SIZE
    index.cc
    messages.cc
    plan.cc
    reader.cc
    scan.cc
    scatter.cc
    slice_key.cc
    table.cc
    write.cc
    write_table.cc
)
