// The vector and matrix names that kernels share with host code.

#pragma once

namespace simd = metal;

#define __MSL_SHARED_VECTOR(T, N) \
  typedef metal::T##N vector_##T##N, simd_##T##N; \
  typedef metal::packed_##T##N simd_packed_##T##N;
#define __MSL_SHARED_VECTORS(T) __MSL_SHARED_VECTOR(T, 2) __MSL_SHARED_VECTOR(T, 3) __MSL_SHARED_VECTOR(T, 4)
__MSL_SHARED_VECTORS(char)
__MSL_SHARED_VECTORS(uchar)
__MSL_SHARED_VECTORS(short)
__MSL_SHARED_VECTORS(ushort)
__MSL_SHARED_VECTORS(int)
__MSL_SHARED_VECTORS(uint)
__MSL_SHARED_VECTORS(long)
__MSL_SHARED_VECTORS(ulong)
__MSL_SHARED_VECTORS(half)
__MSL_SHARED_VECTORS(float)

#define __MSL_SHARED_MATRIX(T, C, R) typedef metal::T##C##x##R matrix_##T##C##x##R, simd_##T##C##x##R;
#define __MSL_SHARED_MATRICES(T, C) __MSL_SHARED_MATRIX(T, C, 2) __MSL_SHARED_MATRIX(T, C, 3) __MSL_SHARED_MATRIX(T, C, 4)
__MSL_SHARED_MATRICES(float, 2)
__MSL_SHARED_MATRICES(float, 3)
__MSL_SHARED_MATRICES(float, 4)
__MSL_SHARED_MATRICES(half, 2)
__MSL_SHARED_MATRICES(half, 3)
__MSL_SHARED_MATRICES(half, 4)
