// RUN: %python %S/compare.py %s %t --block=8,4
// A padded tile of structs, written by rows and read by columns.
#version 450
#extension GL_GOOGLE_include_directive : require
#define WORKGROUP local_size_x = 8, local_size_y = 4
#include "Inputs/harness.glsl"

struct Cell { vec3 colour; int tag; };
shared Cell tile[4][9];

void main() {
  tile[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = Cell(F4(0).xyz, I(2));
  barrier();
  Cell cell = tile[gl_LocalInvocationIndex % 4u][gl_LocalInvocationIndex / 4u];
  put(cell.colour);
  put(cell.tag);
}
