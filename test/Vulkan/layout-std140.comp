// RUN: %python %S/compare.py %s %t
// Offsets and strides under the rules of uniform blocks, which pad arrays and matrices.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

struct Light { float power; vec2 angles; };
layout(std140, binding = 2) readonly buffer Words {
  float weights[3];
  mat2 turn;
  Light lights[2];
  vec2 corners[2];
  layout(offset = 256) vec4 late[];
} words;

void main() {
  put(words.weights[ID % 3u]);
  put(words.turn * vec2(1, 1000));
  put(vec3(words.lights[ID & 1u].angles, words.lights[ID & 1u].power));
  put(words.corners[ID & 1u]);
  put(words.late[ID % 8u]);
}
