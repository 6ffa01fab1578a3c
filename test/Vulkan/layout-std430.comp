// RUN: %python %S/compare.py %s %t
// Offsets and strides in a buffer whose every float is its own position.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

struct Particle { vec3 position; float mass; vec2 spin; };
layout(std430, binding = 2) readonly buffer Words {
  float first;
  vec3 packed_with;
  float next;
  mat3 columns;
  layout(row_major) mat2x3 rows;
  vec3 points[2];
  Particle particles[];
} words;

void main() {
  put(vec4(words.packed_with, words.first + words.next));
  put(words.columns);
  put(words.rows * vec2(1, 1000));
  put(words.points[ID & 1u]);
  Particle particle = words.particles[ID % 16u];
  put(vec4(particle.position, particle.mass));
  put(particle.spin);
}
