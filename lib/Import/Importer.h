// The importer's two halves: one for what a module declares, and one for the body of a function.

#ifndef KERF_LIB_IMPORT_IMPORTER_H
#define KERF_LIB_IMPORT_IMPORTER_H

#include "SourceText.h"
#include "kerf/Dialect/Program.h"
#include "kerf/Dialect/Trees.h"
#include "kerf/Frontend/KernelNames.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace kerf {

/// The MSL attribute `[[name]]` on a declaration, or null.
const clang::AnnotateAttr *mslAttribute(const clang::Decl *decl, StringRef name);
/// The index that an MSL attribute supplies, if it is one that the dialect has.
std::optional<IndexKind> indexKindOf(StringRef attribute);
/// What `expr` merely wraps, or null.
const clang::Expr *unwrap(const clang::Expr *expr);
/// Whether `expr` constructs a plain copy of its argument.
bool isCopy(const clang::Expr *expr);
/// The dialect's kind for an operator or its compound assignment, if it has one.
std::optional<BinaryKind> binaryKind(clang::BinaryOperatorKind kind);
/// Whether destroying an object of this type runs any statement.
bool hasWorkingDestructor(clang::QualType type);
/// The identifier that a declaration has, or "" for an operator or the like.
StringRef identifierOf(const clang::NamedDecl *decl);

/// The functions that a call passes to parameters. A translation has no pointers to functions, so
/// it has a version of the callee for each such call, without those parameters.
using PassedFunctions = std::map<const clang::Decl *, const clang::FunctionDecl *>;

class ModuleImporter {
public:
  ModuleImporter(ParsedFile &file, ModuleOp module, SourceMap &sources);
  llvm::LogicalResult run(ArrayRef<std::string> chosenKernels);

  // Types.cpp
  Type type(clang::QualType type);
  RefType placeType(clang::QualType type);
  /// A place for a reference type, and otherwise a value type.
  Type placeOrValueType(clang::QualType type);
  /// Whether the dialect has its own type for this library class: a vector, a half, a texture.
  bool isBuiltinClass(clang::QualType type);
  /// The field for a data member, or null for a bit-field or a member of a foreign type.
  FieldOp field(const clang::FieldDecl *decl);
  /// The field for a base class, or null if the base is empty.
  FieldOp baseField(const clang::CXXRecordDecl *derived, const clang::CXXRecordDecl *base);
  mlir::StringAttr elementSpelling(clang::QualType concrete, clang::QualType written);

  // Declarations.cpp
  /// The function for a definition. Its body is imported later.
  FuncOp function(const clang::FunctionDecl *definition, const PassedFunctions &passed = {});
  GlobalOp global(const clang::VarDecl *decl);
  /// A fixed global that gives `value` the name of a macro or an enumerator.
  GlobalOp namedConstant(StringRef name, mlir::TypedAttr value, mlir::StringAttr digits,
                         clang::SourceLocation location);

  // Signatures.cpp
  void recordSignatures(const clang::FunctionDecl *definition, Origin &origin);

  /// Whether it is from a system header, or is part of the MSL library that a translation carries.
  bool isLibrary(const clang::Decl *decl) const;
  /// In bytes; 0 if the variable has that of its type.
  unsigned askedAlignment(const clang::VarDecl *decl) const;
  bool isCUDA() const { return language == Language::CUDA; }
  bool isMSL() const { return language == Language::MSL; }
  std::optional<int64_t> integerArgument(const clang::AnnotateAttr *attribute);

  ParsedFile &file;
  clang::ASTContext &ast;
  ModuleOp module;
  Language language;
  Reporter reporter;
  SourceText text;

private:
  Type builtinClass(const clang::CXXRecordDecl *record);
  Type foreignType(clang::QualType type);
  Type structType(const clang::CXXRecordDecl *record);
  void importFields(const clang::CXXRecordDecl *record, StructOp declaration);
  std::string spell(clang::QualType type);
  /// Adds a declaration to the module, renaming its symbol if that is taken.
  void declare(Operation *op, clang::SourceLocation location);

  void importParams(const clang::FunctionDecl *definition, FuncOp function,
                    const PassedFunctions &passed);
  void importKernelFacts(const clang::FunctionDecl *definition, FuncOp kernel);
  SmallVector<const clang::FunctionDecl *>
  chooseKernels(ArrayRef<const clang::FunctionDecl *> definitions, ArrayRef<std::string> names);
  void reportNoKernel();
  void markUnevaluatedUses(const clang::FunctionDecl *definition, FuncOp function);
  // Launches.cpp
  void importLaunches(ArrayRef<const clang::FunctionDecl *> definitions);
  void markOutsideUses(ArrayRef<const clang::FunctionDecl *> definitions);
  void sortDeclarations();

  OpBuilder builder;
  mlir::SymbolTable symbols;
  llvm::DenseMap<const clang::Decl *, Type> records;
  llvm::DenseMap<std::pair<const clang::Decl *, const clang::Decl *>, FieldOp> fields;
  /// The first version of each function, and all of them.
  llvm::DenseMap<const clang::Decl *, FuncOp> functions;
  std::map<std::pair<const clang::FunctionDecl *, PassedFunctions>, FuncOp> versions;
  llvm::DenseMap<const clang::Decl *, GlobalOp> globals;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, GlobalOp> constants;
  llvm::DenseMap<const clang::Decl *, int64_t> patterns;
  std::deque<std::pair<const clang::FunctionDecl *, PassedFunctions>> pendingBodies;
  std::vector<std::pair<Operation *, clang::SourceLocation>> declared;
};

class BodyImporter {
public:
  BodyImporter(ModuleImporter &importer, Block *block)
      : importer(importer), text(importer.text), ast(importer.ast),
        builder(OpBuilder::atBlockEnd(block)), here(block->getParentOp()->getLoc()) {}

  void importFunction(const clang::FunctionDecl *definition, FuncOp function,
                      const PassedFunctions &passed);
  /// Imports the initial value of a global, and yields it.
  void importInitializer(const clang::VarDecl *decl);

private:
  // Statements.cpp
  void statement(const clang::Stmt *stmt);
  Operation *controlFlow(const clang::Stmt *stmt);
  BodyText body(const clang::Stmt *stmt, Block *block);
  Span statementSpan(const clang::Stmt *stmt);
  Operation *withHeader(ArrayRef<const clang::Stmt *> header,
                        llvm::function_ref<Operation *()> build);
  /// The statement of the template that `instance` was made from, or null.
  const clang::Stmt *writtenStatement(const clang::Stmt *instance);
  Operation *attributedStatement(const clang::AttributedStmt *stmt);
  void steps(const clang::Expr *step);
  Value caseValue(const clang::Expr *label);
  Operation *returnStatement(const clang::ReturnStmt *stmt);
  VarOp variable(const clang::VarDecl *decl);
  void memberInitializers(const clang::CXXConstructorDecl *constructor);
  Operation *discard(const clang::Expr *expr);

  // Expressions.cpp
  /// A place or a value, whichever `expr` gives most directly.
  Value expression(const clang::Expr *expr);
  Value value(const clang::Expr *expr);
  /// What initialises a variable, parameter or result of that type.
  Value bind(const clang::Expr *expr, Type type);
  /// Records that `op` stands for the text of `expr`.
  void locate(Operation *op, const clang::Expr *expr);
  Value dispatch(const clang::Expr *expr);
  Value unary(clang::UnaryOperatorKind kind, const clang::Expr *operand, Type type);
  Value binary(clang::BinaryOperatorKind kind, const clang::Expr *lhs, const clang::Expr *rhs,
               Type type);
  Value conditional(const clang::ConditionalOperator *expr, bool asPlace);
  /// `value` as a `type`, as the language would convert it unasked.
  Value coerce(Value value, Type type);
  /// Whether `nesting` is beyond the limit, which is then reported.
  bool isNestedTooDeeply();
  Value opaque(const Twine &what, const clang::Stmt *stmt, Type type, bool jumps = false);
  Value opaque(const Twine &what, mlir::ValueRange operands, Type type, bool jumps = false);
  Type typeOf(const clang::Expr *expr);

  // Places.cpp
  Value place(const clang::Expr *expr);
  /// The place that an assignment writes, which may be several components of a vector.
  Value target(const clang::Expr *expr);
  /// An assignment yields a value in the dialect, but a place in C++. This is that place, or the
  /// part of it that `value` is; null if `value` comes from no assignment.
  Value assignedPlace(Value value);
  /// Gives variables to the temporaries that a variable with this initial value may refer to.
  void extendLifetimes(Value value);
  /// A new variable that lives as long as the call of the function. For translations only.
  Value spareVariable(Type type, StringRef wanted);
  RefType privatePlace(Type type);

  // Names.cpp
  /// These two return null if the expression is no such constant.
  Value constant(const clang::Expr *expr);
  Value macroConstant(const clang::Expr *expr);
  Value name(const clang::Expr *expr, const clang::ValueDecl *decl);
  Value globalPlace(const clang::VarDecl *decl);
  /// Null unless `decl` is one of MSL's built-in variables at program scope.
  Value builtinVariable(const clang::VarDecl *decl);

  // Members.cpp
  Value member(const clang::MemberExpr *expr);
  Value fieldOf(Value object, const clang::FieldDecl *decl, bool captured = false);
  /// Null unless `letters` name components of a vector.
  Value swizzle(const clang::Expr *base, StringRef letters, bool isArrow);
  /// The object in `expr.` or `expr->`.
  Value object(const clang::Expr *expr, bool isArrow);

  // Conversions.cpp
  Value conversion(const clang::CastExpr *expr);
  Value toBase(const clang::CastExpr *expr, Value derived);
  Value toBasePointer(const clang::CastExpr *expr);

  // Objects.cpp
  Value zero(Type type);
  bool fillsWithZero(const clang::Expr *filler);
  /// What a member is initialised with: for a reference, an address.
  Value stored(const clang::FieldDecl *field, const clang::Expr *init);
  Value initializerList(const clang::InitListExpr *expr);
  /// In a member's default, the value of another member, by evaluating its initializer again.
  Value earlierMember(const clang::Expr *expr);
  Value construction(const clang::CXXConstructExpr *expr);
  Value builtinConstruction(Type type, ArrayRef<const clang::Expr *> arguments, bool implicit);
  Value arrayCopy(const clang::ArrayInitLoopExpr *expr);
  Value lambda(const clang::LambdaExpr *expr);
  Value allocation(const clang::CXXNewExpr *expr);

  // Destructors.cpp
  void destroyLater(VarOp variable, clang::QualType type);
  void destroy(llvm::function_ref<Value()> object, clang::QualType type);
  /// Destroys the variables of `block` at its end.
  void endScope(Block *block);
  /// Destroys those that `jump` leaves behind, and returns it.
  Operation *leaveScopes(Operation *jump);

  // Calls.cpp
  /// The function that `pointer` is known to lead to, or null.
  const clang::FunctionDecl *constantFunction(const clang::Expr *pointer);
  Value call(const clang::CallExpr *expr);
  Value callDefinition(const clang::FunctionDecl *callee, Value self,
                       ArrayRef<const clang::Expr *> arguments, Type type);

  // Library.cpp
  /// These return null if the dialect has no op of its own for the call.
  Value libraryOperator(const clang::CXXOperatorCallExpr *expr);
  Value libraryMethod(const clang::CXXMemberCallExpr *expr);
  Value libraryFunction(const clang::CallExpr *expr, const clang::FunctionDecl *callee);
  Value synchronization(const clang::CallExpr *expr, StringRef name);
  Value atomic(const clang::CallExpr *expr, StringRef name);
  Value intrinsic(const clang::CallExpr *expr, StringRef name);
  Value builtin(const clang::CallExpr *expr, const Builtin &row, Value self = {});
  Value threadIndex(const clang::Expr *expr, std::optional<int> axis);

  template <typename OpType, typename... Args> OpType create(Args &&...args) {
    return OpType::create(builder, here, std::forward<Args>(args)...);
  }

  ModuleImporter &importer;
  SourceText &text;
  clang::ASTContext &ast;
  OpBuilder builder;
  /// The position of new ops. It has no origin: only the op that stands for a whole expression or
  /// statement gets one.
  Location here;
  FuncOp function;
  const clang::FunctionDecl *definition = nullptr;
  /// The object of a method or constructor.
  Value self;
  llvm::DenseMap<const clang::ValueDecl *, Value> variables;
  PassedFunctions passedFunctions;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  clang::FieldDecl *capturedThis = nullptr;
  /// For the aggregates that are being made: what each member was given, and the `self` of that.
  llvm::SmallDenseMap<const clang::ValueDecl *, std::pair<const clang::Expr *, Value>>
      earlierMembers;
  /// The variables in scope that have a destructor to run, in the order of their declaration.
  SmallVector<std::pair<VarOp, clang::QualType>> destructible;
  /// For the index of each array that is being copied, the element that it stands for now.
  llvm::SmallDenseMap<const clang::Expr *, int64_t> copiedElements;
  /// The `?:` of which nothing uses the result, so that it need not be a place.
  llvm::SmallPtrSet<const clang::Expr *, 4> unusedChoices;
  /// Whether the expressions around the current one could pass an address out of the statement.
  bool mayKeepAddress = true;
  /// How deep the current expression is, and how many statements and `?:` are around it.
  unsigned depth = 0, nesting = 0;
};

} // namespace kerf

#endif // KERF_LIB_IMPORT_IMPORTER_H
