// Helpers for C++ that a translation spells differently.

// helper: kerf_lvalue
/// Lets a function change a temporary, as a method may.
template <typename T> __device__ T &kerf_lvalue(T &&temporary) { return temporary; }

// end of helpers
