tensorproto_add_layer(syntax
  DEPENDS base schema message
  MIN_SIZE
    diagnostics.cc
    reporter.cc
    source.cc
    utf16.cc
)
