kerf_add_library(KerfImport KerfDialect KerfFrontend)
target_precompile_headers(KerfImport PRIVATE <kerf/Dialect/Ops.h> <clang/AST/ASTContext.h>
  <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/Lex/Preprocessor.h>)
