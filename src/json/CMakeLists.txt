tensorproto_add_layer(json
  DEPENDS base schema message syntax
  SPEED
    print.cc
    quote.cc
  SIZE
    containers.cc
    lexer.cc
    number.cc
    parse.cc
    scalars.cc
  MIN_SIZE
    string_forms.cc
    value_reader.cc
)
