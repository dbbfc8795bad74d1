#pragma once

// Kernels are written once, in WebAssembly's intrinsics. Natively SIMDe supplies them, so that
// tests and sanitizers run the same code.
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/wasm/simd128.h>
// SIMDe 0.7.4, which Debian 12 has, defines only the signed variants.
#ifndef wasm_u8x16_splat
// NOLINTBEGIN(readability-identifier-naming)
#define wasm_u8x16_splat(value) wasm_i8x16_splat(static_cast<int8_t>(value))
#define wasm_u32x4_splat(value) wasm_i32x4_splat(static_cast<int32_t>(value))
// NOLINTEND(readability-identifier-naming)
#endif
#endif
