tensorproto_add_layer(detect
  DEPENDS base wire schema message syntax text json literals weights records checkpoint
  SIZE
    binary_scorer.cc
    detect_message.cc
    errors.cc
    field_tree.cc
    file_probe.cc
    identify.cc
    onnx.cc
    outline.cc
    priors.cc
    ranking.cc
    show_unknown.cc
    syntax_check.cc
    text_scorer.cc
    unsupported_formats.cc
)
