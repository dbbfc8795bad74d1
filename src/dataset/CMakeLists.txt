tensorproto_add_layer(dataset
  DEPENDS base wire message syntax json records
  SPEED
    columns.cc
    encode_examples.cc
    example_parser.cc
    feature.cc
    feature_lines.cc
    narrow_float.cc
    print_features.cc
    sparse_fetch.cc
    survey.cc
)
