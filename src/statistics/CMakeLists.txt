tensorproto_add_layer(statistics
  DEPENDS base wire records dataset
  SPEED
    add_records.cc
    sort_keys.cc
  SIZE
    distribution.cc
    frequent_values.cc
    image_format.cc
    quantile_sketch.cc
  MIN_SIZE
    accumulator.cc
    archive.cc
    compare.cc
    describe.cc
)
