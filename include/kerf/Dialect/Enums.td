#ifndef KERF_DIALECT_ENUMS_TD
#define KERF_DIALECT_ENUMS_TD

include "mlir/IR/EnumAttr.td"

// Each case is a pair of its C++ name and its keyword.
class Kerf_Enum<string name, list<list<string>> cases>
    : I32EnumAttr<name, name, !foreach(i, !range(!size(cases)),
                                       I32EnumAttrCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::kerf";
}

// Every pointer and place from CUDA is generic until kerf-infer-address-spaces has run.
def Kerf_Space : Kerf_Enum<"Space", [
  ["Generic", "generic"], ["Thread", "thread"], ["Device", "device"], ["Constant", "constant"],
  ["Threadgroup", "threadgroup"]]>;

def Kerf_UnaryKind : Kerf_Enum<"UnaryKind", [
  ["Plus", "plus"], ["Minus", "minus"], ["Complement", "complement"], ["Not", "not"]]>;

def Kerf_BinaryKind : Kerf_Enum<"BinaryKind", [
  ["Add", "add"], ["Sub", "sub"], ["Mul", "mul"], ["Div", "div"], ["Rem", "rem"], ["Shl", "shl"],
  ["Shr", "shr"], ["And", "and"], ["Or", "or"], ["Xor", "xor"], ["Eq", "eq"], ["Ne", "ne"],
  ["Lt", "lt"], ["Le", "le"], ["Gt", "gt"], ["Ge", "ge"], ["LogicalAnd", "logical_and"],
  ["LogicalOr", "logical_or"], ["Comma", "comma"]]>;

def Kerf_CastKind : Kerf_Enum<"CastKind", [
  ["Convert", "convert"], ["Bits", "bits"], ["Decay", "decay"], ["Reinterpret", "reinterpret"]]>;

def Kerf_LoopKind : Kerf_Enum<"LoopKind", [["For", "for"], ["While", "while"], ["Do", "do"]]>;

def Kerf_Scope : Kerf_Enum<"Scope", [["Warp", "warp"], ["Block", "block"], ["Device", "device"]]>;

def Kerf_AtomicKind : Kerf_Enum<"AtomicKind", [
  ["Load", "load"], ["Store", "store"], ["Exchange", "exchange"], ["Add", "add"], ["Sub", "sub"],
  ["Mul", "mul"], ["Div", "div"], ["Rem", "rem"], ["Shl", "shl"], ["Shr", "shr"], ["And", "and"],
  ["Or", "or"], ["Xor", "xor"], ["Min", "min"], ["Max", "max"], ["StoreIfLess", "store_if_less"],
  ["StoreIfGreater", "store_if_greater"], ["WrappingInc", "wrapping_inc"],
  ["WrappingDec", "wrapping_dec"]]>;

// The kinds up to `grid_size` have one component for each axis.
def Kerf_IndexKind : Kerf_Enum<"IndexKind", [
  ["Thread", "thread"], ["Block", "block"], ["BlockDim", "block_dim"], ["GridDim", "grid_dim"],
  ["ActualBlockDim", "actual_block_dim"], ["GridPosition", "grid_position"],
  ["GridSize", "grid_size"], ["FlatThread", "flat_thread"], ["Lane", "lane"], ["Warp", "warp"],
  ["WarpSize", "warp_size"], ["WarpCount", "warp_count"]]>;

def Kerf_TextureAccess : Kerf_Enum<"TextureAccess", [
  ["Sample", "sample"], ["Read", "read"], ["Write", "write"], ["ReadWrite", "read_write"]]>;

// In rising order of concern.
def Kerf_Verdict : Kerf_Enum<"Verdict", [
  ["Clean", "clean"], ["Repaired", "repaired"], ["PossibleRace", "possible-race"],
  ["NotAnalysed", "not-fully-analysed"], ["Error", "error"]]>;

#endif // KERF_DIALECT_ENUMS_TD
