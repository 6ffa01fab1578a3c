#ifndef KERF_DIALECT_TYPES_TD
#define KERF_DIALECT_TYPES_TD

include "kerf/Dialect/Base.td"
include "kerf/Dialect/Enums.td"
include "mlir/IR/AttrTypeBase.td"

class Kerf_Type<string name, string keyword> : TypeDef<Kerf_Dialect, name> {
  let mnemonic = keyword;
}

class Kerf_Flag : DefaultValuedParameter<"bool", "false">;

def Kerf_RefType : Kerf_Type<"Ref", "ref"> {
  let summary = "a place in memory: an lvalue";
  let parameters = (ins "::mlir::Type":$element, "Space":$space, "bool":$isConst,
                        "bool":$isVolatile);
  let builders = [TypeBuilderWithInferredContext<
    (ins "::mlir::Type":$element, "Space":$space, CArg<"bool", "false">:$isConst,
         CArg<"bool", "false">:$isVolatile),
    "return $_get(element.getContext(), element, space, isConst, isVolatile);">];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    /// A place of another type in the same memory.
    RefType with(::mlir::Type element) const {
      return get(element, getSpace(), getIsConst(), getIsVolatile());
    }
    RefType with(Space space) const {
      return get(getElement(), space, getIsConst(), getIsVolatile());
    }
  }];
}

def Kerf_PointerType : Kerf_Type<"Pointer", "ptr"> {
  let summary = "the address of a place";
  let parameters = (ins "RefType":$place);
  let builders = [TypeBuilderWithInferredContext<(ins "RefType":$place),
    "return $_get(place.getContext(), place);">];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    ::mlir::Type getElement() const { return getPlace().getElement(); }
    Space getSpace() const { return getPlace().getSpace(); }
  }];
}

def Kerf_ArrayType : Kerf_Type<"Array", "array"> {
  let summary = "a C array; a size of 0 means that the bound is unknown";
  let parameters = (ins "::mlir::Type":$element, "uint64_t":$size);
  let assemblyFormat = "`<` $element `,` $size `>`";
}

def Kerf_VecType : Kerf_Type<"Vec", "vec"> {
  let summary = "a short vector";
  let description = [{
    A vector is aligned to its size, with three components taking the room of four. A packed one is
    laid out as an array: MSL's `packed_float3`, and also CUDA's `float3`.
  }];
  let parameters = (ins "::mlir::Type":$element, "unsigned":$size, Kerf_Flag<>:$packed);
  let assemblyFormat = "`<` $element `,` $size (`,` `packed` `=` $packed^)? `>`";
}

def Kerf_MatrixType : Kerf_Type<"Matrix", "matrix"> {
  let summary = "a matrix, stored as an array of column vectors";
  let parameters = (ins "::mlir::Type":$element, "unsigned":$columns, "unsigned":$rows);
  let assemblyFormat = "`<` $element `,` $columns `,` $rows `>`";
}

def Kerf_StructType : Kerf_Type<"Struct", "struct"> {
  let summary = "the struct or union that a `kerf.struct` declares";
  let parameters = (ins "::mlir::FlatSymbolRefAttr":$symbol);
  let assemblyFormat = "`<` $symbol `>`";
}

def Kerf_AtomicType : Kerf_Type<"Atomic", "atomic"> {
  let summary = "MSL's `atomic<T>`";
  let parameters = (ins "::mlir::Type":$element);
  let assemblyFormat = "`<` $element `>`";
}

def Kerf_TextureType : Kerf_Type<"Texture", "texture"> {
  let summary = "a texture; `kind` is MSL's name for its shape, such as `texture2d_array`";
  let parameters = (ins StringRefParameter<>:$kind, "::mlir::Type":$element,
                        EnumParameter<Kerf_TextureAccess>:$access);
  let assemblyFormat = "`<` $kind `,` $element `,` $access `>`";
}

def Kerf_SamplerType : Kerf_Type<"Sampler", "sampler"> {
  let summary = "a texture sampler";
}

def Kerf_ForeignType : Kerf_Type<"Foreign", "foreign"> {
  let summary = "a type that kerf does not model, as the source language spells it";
  let parameters = (ins StringRefParameter<>:$spelling, "uint64_t":$size, "uint64_t":$alignment);
  let assemblyFormat = "`<` $spelling `,` $size `,` $alignment `>`";
}

#endif // KERF_DIALECT_TYPES_TD
