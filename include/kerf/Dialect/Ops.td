#ifndef KERF_DIALECT_OPS_TD
#define KERF_DIALECT_OPS_TD

include "kerf/Dialect/Types.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

class Kerf_Op<string mnemonic, list<Trait> traits = []> : Op<Kerf_Dialect, mnemonic, traits>;

def Kerf_TreeNode : NativeOpTrait<"TreeNode"> { let cppNamespace = "::kerf"; }

class Kerf_Expression<string mnemonic, list<Trait> traits = []>
    : Kerf_Op<mnemonic, !listconcat(traits, [Kerf_TreeNode])>;

def Kerf_Value : Type<Neg<Kerf_RefType.predicate>, "a value, not a place">;

class Typed<string format> {
  string text = format # " attr-dict `:` functional-type(operands, results)";
}

include "kerf/Dialect/Declarations.td"
include "kerf/Dialect/Statements.td"
include "kerf/Dialect/Expressions.td"
include "kerf/Dialect/Parallel.td"

#endif // KERF_DIALECT_OPS_TD
