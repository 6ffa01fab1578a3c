// RUN: %python %S/compare.py %s %t --tolerance=1e-2
// Arithmetic in 16-bit floats.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "Inputs/harness.glsl"

void main() {
  f16vec4 a = f16vec4(F4(0)), b = f16vec4(F4(4));
  put(vec4(a * b + 1.5hf));
  put(vec4(max(abs(a), b) / 3.0hf));
  put(float(dot(a.xy, a.xy)));
  put(float(sqrt(abs(b.x))));
  put(vec2(mix(a.xy, b.zw, 0.5hf)));
  put(packFloat2x16(f16vec2(floor(F4(0).xy))));
}
