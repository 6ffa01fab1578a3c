// RUN: %python %S/compare.py %s %t
// Push constants, and specialisation constants at their defaults. Metal has a `level` of its own.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

layout(push_constant) uniform Push { uint count; float scale; } push;
layout(constant_id = 0) const int taps = 3;
layout(constant_id = 1) const float level = 0.25;
layout(constant_id = 2) const bool doubled = true;
layout(constant_id = 3) const uint stride = 2u;
const uint last = stride * 2u + 1u;

void main() {
  if (ID >= push.count)
    return;
  float window[taps];
  for (int k = 0; k < taps; ++k)
    window[k] = F(uint(k) * stride) * push.scale + level;
  put(window[ID % uint(taps)] * (doubled ? 2.0 : 1.0));
  put(I(last));
}
