#pragma once

// The complete C++ API.

#include "tensorproto/checkpoint.h"
#include "tensorproto/dataset.h"
#include "tensorproto/message.h"
#include "tensorproto/records.h"
#include "tensorproto/result.h"
#include "tensorproto/statistics.h"
#include "tensorproto/tensor.h"
#include "tensorproto/type_registry.h"
