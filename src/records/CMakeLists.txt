tensorproto_add_layer(records
  DEPENDS base wire message
  SPEED
    reader.cc
    snappy.cc
    crc32c.cc
    frame.cc
    frame_cursor.cc
  SIZE
    detected_type.cc
)
