kerf_add_library(KerfHost KerfDialect)
kerf_precompile_dialect(KerfHost)
kerf_embed(KerfHost Runtimes ${PROJECT_SOURCE_DIR}/lib/Headers/host)
