tensorproto_add_layer(profile
  DEPENDS base message json
  MIN_SIZE
    chrome_trace.cc
    op_summary.cc
    step_stats.cc
    xspace.cc
)
