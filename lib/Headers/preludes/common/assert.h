// Stands in for the host's header, so that kerf can read an assertion as a fact.

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) __kerf_assert(__VA_ARGS__)
#endif
