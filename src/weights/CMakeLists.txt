tensorproto_add_layer(weights
  DEPENDS base json tensor
  SPEED
    decode.cc
  MIN_SIZE
    safetensors.cc
    tfjs_manifest.cc
    weight.cc
)
