// The attributes that the dialect puts on ops beside their own, one row for each. The row
// `Mark<"twinOf", "twin_of", ...>` is `marks::twinOf` in C++ and `kerf.twin_of` in text.

#ifndef KERF_DIALECT_MARKS_TD
#define KERF_DIALECT_MARKS_TD

include "mlir/IR/OpBase.td"

// `ops` may carry the mark; if it is empty, any op may. An array holds strings.
class Mark<string cppName, string name, string type, list<string> ops = []> {
  string reference = "Marks::" # cppName;
  string declaration = "static constexpr Mark<" # !interleave(!listconcat([type], ops), ", ") #
                       "> " # cppName # "{{\"kerf." # name # "\"}};";
}

defvar Flag = "::mlir::UnitAttr";
defvar Text = "::mlir::StringAttr";
defvar Texts = "::mlir::ArrayAttr";
defvar Number = "::mlir::IntegerAttr";
defvar Extents = "::mlir::DenseI64ArrayAttr";
defvar Callee = "::mlir::FlatSymbolRefAttr";
defvar OnModule = ["::mlir::ModuleOp"];
defvar OnFunction = ["FuncOp"];
defvar OnParam = ["ParamOp"];

defvar Kerf_Marks = [
  // The two languages, by their keywords, and the oldest target that the output must suit.
  Mark<"source", "source", Text, OnModule>,
  Mark<"target", "target", Text, OnModule>,
  Mark<"metal", "metal", Number, OnModule>,
  Mark<"sm", "sm", Number, OnModule>,
  // The oldest of Apple's GPU families to suit, if the user has named one: 7 is Apple7.
  Mark<"gpuFamily", "gpu_family", Number, OnModule>,
  // How output names the header that has the helpers, if it is not to carry them.
  Mark<"helperHeader", "helper_header", Text, OnModule>,
  // Threadgroups pass data to one another, so device memory is `coherent(device)`.
  Mark<"coherent", "coherent", Flag, OnModule>,
  // The user's -W options, as names of diagnostics.
  Mark<"enabled", "enabled", Texts, OnModule>,
  Mark<"disabled", "disabled", Texts, OnModule>,
  Mark<"demoted", "demoted", Texts, OnModule>,
  Mark<"warningsAreErrors", "warnings_are_errors", Flag, OnModule>,
  // The identifiers that the source's text uses, sorted.
  Mark<"identifiers", "identifiers", Texts, OnModule>,
  // The names in a `// kerf: allow(NAME)` on the op's line.
  Mark<"allow", "allow", Texts>,

  // The language supplies the op by itself: a conversion, the scope of a `for` loop's variables.
  Mark<"implicit", "implicit", Flag>,
  // The author put the expression in parentheses.
  Mark<"parenthesized", "parenthesized", Flag>,
  // The comment lines above a statement or declaration, and the comment after it on its line.
  Mark<"comment", "comment", Text>,
  Mark<"trailingComment", "trailing_comment", Text>,
  // A blank line stands above the statement.
  Mark<"spaced", "spaced", Flag>,
  // On a 64-bit integer place in CUDA: its C++ type is `long long`, not `long`.
  Mark<"longLong", "long_long", Flag>,
  // The op is atomic only among the threads of one block. A pass may widen it by dropping this.
  Mark<"blockScope", "block_scope", Flag>,
  // The alignment that puts a field at its offset, if that is more than its type has; or the one
  // that a global asks for.
  Mark<"alignment", "alignment", Number, ["FieldOp", "GlobalOp"]>,
  // Code that was not imported, such as the host's or a `decltype`, also names this declaration.
  Mark<"usedElsewhere", "used_elsewhere", Flag>,

  // A lambda's struct; its making, or one of its captures, which is written as a plain name; and
  // the making of one whose list of captures names no variable.
  Mark<"lambda", "lambda", Flag, ["StructOp"]>,
  Mark<"captured", "captured", Flag>,
  Mark<"defaultCapture", "default_capture", Flag>,

  // The function was a constructor; the kernel was `extern "C"`.
  Mark<"constructor", "constructor", Flag, OnFunction>,
  Mark<"externC", "extern_c", Flag, OnFunction>,
  // The value of a constant calls the function, which must therefore be `constexpr`.
  Mark<"constantExpression", "constant_expression", Flag, OnFunction>,
  // The function is an explicit specialisation, so its template dictates its parameters.
  Mark<"specialization", "specialization", Flag, OnFunction>,
  // How the source names this instance of a kernel template: `ns::sum<float>`.
  Mark<"spelling", "spelling", Text, OnFunction>,
  // What this instance of a kernel template has for each of its parameters, by their names.
  Mark<"templateArguments", "template_arguments", "::mlir::DictionaryAttr", OnFunction>,
  // The launch that a kernel's verdict rests on, with 0 for a free extent.
  Mark<"assumedGrid", "assumed_grid", Extents, OnFunction>,
  Mark<"assumedBlock", "assumed_block", Extents, OnFunction>,

  // The kernel of which this is a copy; the host function that launches a twin, or a kernel that
  // has workspaces and no twin; and the copy with plain atomics that this gives small launches to.
  Mark<"twinOf", "twin_of", Callee, OnFunction>,
  Mark<"launcher", "launcher", Text, OnFunction>,
  Mark<"plain", "plain", Callee, OnFunction>,
  // A real block of this twin can do the work of several at once, which share its caches.
  Mark<"teams", "teams", Flag, OnFunction>,
  // About how many rounds each thread makes of the loop that this twin deals out: a numerator, a
  // denominator, and the powers of the grid's three extents, the block's, and each parameter.
  Mark<"rounds", "rounds", Extents, OnFunction>,
  // The kernel itself keeps out the threads that are beyond a dispatch, which reach its barriers.
  Mark<"boundsItself", "bounds_itself", Flag, OnFunction>,

  // What `// kerf: size(NAME)=` says of a kernel's arrays, by their names.
  Mark<"statedSizes", "stated_sizes", "::mlir::DictionaryAttr", OnFunction>,
  // The kernel's float sums are exact, so none of its own may be regrouped either.
  Mark<"exact", "exact", Flag, OnFunction>,
  // The parameter points to a workspace, and the next one says which tile of the buffer is in it.
  Mark<"workspace", "workspace", "WorkspaceAttr", OnParam>,
  // The kernel changes nothing but its workspaces, so it may run once for each tile.
  Mark<"repeatable", "repeatable", Flag, OnFunction>,
  // The author's name for a kernel that has been given another, since it needs workspaces.
  Mark<"formerName", "former_name", Text, OnFunction>,

  // On the data of a flattened table, whose offsets follow it; and a kernel's list of its tables.
  Mark<"flattened", "flattened", "FlattenedAttr", ["ParamOp", "FieldOp"]>,
  Mark<"flattenedNames", "flattened_names", Texts, OnFunction>,
  // The parameter stands for a variable at program scope.
  Mark<"global", "global", "BoundGlobalAttr", ["ParamOp", "FieldOp"]>,
  // A `// kerf: distinct(NAME)` says that no value comes twice in this array.
  Mark<"distinct", "distinct", Flag, OnParam>,
  // The index of an MSL argument as the author wrote it, if that is not a number; and all the
  // values of the enum that it names, which the host may bind for other kernels.
  Mark<"bindingSpelling", "binding_spelling", Text, OnParam>,
  Mark<"reservedBindings", "reserved_bindings", Extents, OnParam>,
  // The pointer was a reference, and so points to one value.
  Mark<"single", "single", Flag, ["ParamOp", "FieldOp"]>,
  // The threadgroup argument whose start in dynamic shared memory this is; and all such arguments
  // of a kernel, in order.
  Mark<"sharedOffset", "shared_offset", Text, OnParam>,
  Mark<"sharedArguments", "shared_arguments", Texts, OnFunction>,
  // What a SPIR-V module says of itself, for the manifest; and that a block ends in an array of
  // any length.
  Mark<"spirv", "spirv", "::mlir::DictionaryAttr", ["::mlir::ModuleOp", "FuncOp", "ParamOp"]>,
  Mark<"openEnded", "open_ended", Flag, OnParam>,

  // The rest last only while one pass runs, since rewriting moves and copies what they are on.
  // An access that is still to be promoted, with its `Phrasing`.
  Mark<"pending", "pending", Number>,
  // A variable or conversion that the pass added, and may take out again.
  Mark<"added", "added", Flag>,
  // An atomic that stands for a call of this helper.
  Mark<"wasCall", "was_call", Callee>,
  // A read that gives the same value throughout the kernel.
  Mark<"steady", "steady", Flag>
];

#endif // KERF_DIALECT_MARKS_TD
