tensorproto_add_layer(text
  DEPENDS base wire schema message syntax
  SPEED
    escape.cc
    lexer.cc
    parse.cc
    print.cc
    scalars.cc
  SIZE
    print_unknown.cc
  MIN_SIZE
    path_parser.cc
)
