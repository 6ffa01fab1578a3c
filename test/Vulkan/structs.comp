// RUN: %python %S/compare.py %s %t
// Nested structs as values.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "Inputs/harness.glsl"

struct Ray { vec3 origin, direction; };
struct Hit { Ray ray; float depth; bool inside; ivec2 cell; };
Hit advance(Hit hit, float by) {
  hit.ray.origin += by * hit.ray.direction;
  hit.depth += by;
  hit.inside = !hit.inside;
  return hit;
}

void main() {
  Hit first = Hit(Ray(F4(0).xyz, F4(4).xyz), F(3), I(0) > 0, I4(0).xy);
  Hit hits[2];
  hits[0] = first;
  hits[1] = advance(first, 2.0);
  Hit chosen = hits[ID & 1u];
  put(vec4(chosen.ray.origin, chosen.depth));
  put(chosen.inside);
  put(chosen.cell);
  put(chosen.ray == first.ray);
}
