kerf_add_library(KerfHost KerfDialect)
kerf_embed(KerfHost Runtimes ${PROJECT_SOURCE_DIR}/lib/Headers/host)
