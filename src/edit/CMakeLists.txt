tensorproto_add_layer(edit
  DEPENDS base wire schema message syntax text json diff
  SIZE
    format.cc
    members.cc
    text_cursor.cc
  MIN_SIZE
    document.cc
    edit_value.cc
    folds.cc
    json_editor.cc
    message_editor.cc
    splices.cc
    step.cc
    syntax_tree.cc
    text_editor.cc
    text_layout.cc
)
