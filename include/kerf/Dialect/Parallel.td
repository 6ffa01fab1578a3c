// What threads know of one another: indices, barriers and atomics. Included by Ops.td.

def Kerf_IndexOp : Kerf_Expression<"index"> {
  let summary = "A thread's position, or a size of the launch";
  let description = [{
    `axis` picks x, y or z from a kind that has three components; without it, such a kind yields a
    vector. `block_dim` is the size that the launch asked for. Under MSL's `dispatchThreads`,
    `actual_block_dim` is smaller at a ragged edge, and `grid_size` is the exact number of threads.
  }];
  let arguments = (ins Kerf_IndexKind:$kind, OptionalAttr<I32Attr>:$axis);
  let results = (outs Kerf_Value:$result);
  let builders = [OpBuilder<(ins "IndexKind":$kind, CArg<"std::optional<int>", "{}">:$axis)>];
  let assemblyFormat = "$kind (`[` $axis^ `]`)? attr-dict `:` type($result)";
}

def Kerf_BarrierOp : Kerf_Expression<"barrier"> {
  let summary = "Waits for the threads of a warp or a block";
  let description = [{
    It orders accesses to device memory if `device`, and to threadgroup memory if `threadgroup`.
    `mask` is the argument of `__syncwarp`.
  }];
  let arguments = (ins Kerf_Scope:$scope, UnitAttr:$device, UnitAttr:$threadgroup,
                       UnitAttr:$texture, Optional<AnyInteger>:$mask);
  let results = (outs NoneType:$result);
  let builders = [OpBuilder<(ins "Scope":$scope, "bool":$device, "bool":$threadgroup),
    "build($_builder, $_state, $_builder.getNoneType(), scope, device, threadgroup, false, {});">];
  let assemblyFormat = "$scope (`(` $mask^ `:` type($mask) `)`)? attr-dict";
}

def Kerf_FenceOp : Kerf_Expression<"fence"> {
  let summary = "Orders this thread's accesses as the threads of `scope` see them";
  let arguments = (ins Kerf_Scope:$scope);
  let results = (outs NoneType:$result);
  let assemblyFormat = "$scope attr-dict";
}

def Kerf_AtomicOp : Kerf_Expression<"atomic"> {
  let summary = "A relaxed atomic access, yielding the old value";
  let description = [{
    `pointer` points to a scalar or a vector, or to a `!kerf.atomic`. A vector is updated one
    component at a time. The arithmetic kinds mean what `kerf.update` does. `min` and `max` drop a
    NaN, as `fmin` does; `store_if_less` is `if (value < *pointer) *pointer = value`.
    `promoted` marks one that kerf made, as opposed to the author.
  }];
  let arguments = (ins Kerf_AtomicKind:$kind, Kerf_PointerType:$pointer,
                       Optional<Kerf_Value>:$value, UnitAttr:$promoted);
  let results = (outs Kerf_Value:$result);
  let builders = [OpBuilder<(ins "AtomicKind":$kind, "::mlir::Value":$pointer,
                                 "::mlir::Value":$value, CArg<"bool", "false">:$promoted)>];
  let assemblyFormat = Typed<"$kind $pointer (`,` $value^)?">.text;
  let hasVerifier = 1;
}

def Kerf_CompareExchangeOp : Kerf_Expression<"compare_exchange"> {
  let summary = "Stores `desired` if the bits at `pointer` are those expected";
  let description = [{
    If `expected` is a value, this is CUDA's `atomicCAS`, and yields the old value. If it is a
    place, this is MSL's weak form: it yields whether it stored, may fail without cause, and on
    failure leaves in that place what it found.
  }];
  let arguments = (ins Kerf_PointerType:$pointer, AnyType:$expected, Kerf_Value:$desired,
                       UnitAttr:$promoted);
  let results = (outs Kerf_Value:$result);
  let assemblyFormat = Typed<"$pointer `,` $expected `,` $desired">.text;
  let extraClassDeclaration = [{
    bool isWeak() { return ::llvm::isa<RefType>(getExpected().getType()); }
  }];
}
