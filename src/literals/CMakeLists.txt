tensorproto_add_layer(literals
  DEPENDS base syntax
  SPEED
    digits.cc
    escapes.cc
    format.cc
  SIZE
    characters.cc
    guess.cc
    lexer.cc
    list.cc
    parse.cc
    preamble.cc
)
