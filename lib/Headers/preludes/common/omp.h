// GCC, which nvcc uses for host code, has its own copy of this header. Clang may have none.

#pragma once

#if __has_include_next(<omp.h>)
#include_next <omp.h>
#else
struct omp_lock_t {};
#endif
