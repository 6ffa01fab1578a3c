kerf_add_library(KerfEmit KerfDialect)
kerf_precompile_dialect(KerfEmit)
kerf_embed(KerfEmit Helpers ${PROJECT_SOURCE_DIR}/lib/Headers/helpers)
