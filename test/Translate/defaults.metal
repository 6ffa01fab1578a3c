// A member's default that reads other members, and constants that are passed by reference.

// RUN: %differential %s --threads=4 x=iota:8 out=zeros:4
// RUN: %if nvcc %{ kerf %s -o %t.cu && nvcc -ptx %t.cu -o %t.ptx %}

#include <metal_stdlib>
using namespace metal;

constant int none = 0;
constant float scale = 0.5f, twice = scale * 4;

struct Row {
  device const float *start;
  uint at;
};

struct Pair {
  device const float *start;
  uint at;
  Row next{start + 1, at * 2};
};

float weigh(float value, constant int &offset, constant float &by) { return (value + offset) * by; }

kernel void pairs(device const float *x, device float *out, uint i [[thread_position_in_grid]]) {
  Pair pair{x, i};
  out[i] = weigh(pair.next.start[pair.next.at], none, scale) + twice;
}
