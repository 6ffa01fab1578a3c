// Structured control flow. Included by Ops.td.

def Kerf_ScopeOp : Kerf_Op<"scope", [NoTerminator, SingleBlock]> {
  let summary = "A block in braces";
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins), "$_state.addRegion()->emplaceBlock();">];
  let assemblyFormat = "attr-dict-with-keyword $region";
}

def Kerf_IfOp : Kerf_Op<"if", [NoTerminator]> {
  let summary = "`if`, with an `else` if the second region has a block";
  let arguments = (ins I1:$condition);
  let regions = (region SizedRegion<1>:$thenRegion, MaxSizedRegion<1>:$elseRegion);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::Value":$condition), [{
    $_state.addOperands(condition);
    $_state.addRegion()->emplaceBlock();
    $_state.addRegion();
  }]>];
  let assemblyFormat =
    "$condition custom<Body>($thenRegion) (`else` $elseRegion^)? attr-dict-with-keyword";
}

def Kerf_LoopOp : Kerf_Op<"loop", [NoTerminator]> {
  let summary = "A `for`, `while` or `do` loop";
  let description = [{
    `condition` yields a bool, or is an empty block for a loop that only `break` ends. `step` holds
    the statements that follow each round, also after `continue`. What a `for` loop declares stands
    before it, in a `kerf.scope` that is marked `kerf.implicit`. `unroll` is `#pragma unroll`, with 0
    for no count.
  }];
  let arguments = (ins Kerf_LoopKind:$kind, OptionalAttr<I64Attr>:$unroll);
  let regions = (region SizedRegion<1>:$condition, SizedRegion<1>:$step, SizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "LoopKind":$kind), [{
    $_state.getOrAddProperties<Properties>().kind = LoopKindAttr::get($_builder.getContext(), kind);
    for (int i = 0; i < 3; ++i)
      $_state.addRegion()->emplaceBlock();
  }]>];
  let assemblyFormat = [{
    $kind custom<Body>($condition) `step` custom<Body>($step) `body` custom<Body>($body)
    attr-dict-with-keyword
  }];
}

def Kerf_SwitchOp : Kerf_Op<"switch", [NoTerminator, SingleBlock]> {
  let summary = "`switch`: its body holds `kerf.case` labels, and falls through them";
  let arguments = (ins AnyInteger:$value);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::Value":$value), [{
    $_state.addOperands(value);
    $_state.addRegion()->emplaceBlock();
  }]>];
  let assemblyFormat = "$value `:` type($value) attr-dict-with-keyword $region";
}

def Kerf_CaseOp : Kerf_Op<"case", [HasParent<"SwitchOp">]> {
  let summary = "A `case` label on a `kerf.constant`, or without one `default`";
  let arguments = (ins Optional<AnyInteger>:$value);
  let assemblyFormat = "($value^ `:` type($value))? attr-dict";
}

def Kerf_BreakOp : Kerf_Op<"break"> {
  let summary = "Leaves the innermost loop or switch";
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

def Kerf_ContinueOp : Kerf_Op<"continue"> {
  let summary = "Ends this round of the innermost loop";
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

def Kerf_ReturnOp : Kerf_Op<"return"> {
  let summary = "Leaves the function";
  let arguments = (ins Optional<AnyType>:$value);
  let builders = [OpBuilder<(ins), "build($_builder, $_state, nullptr);">];
  let assemblyFormat = "(`(` $value^ `:` type($value) `)`)? attr-dict";
  let hasVerifier = 1;
}

def Kerf_YieldOp : Kerf_Op<"yield", [Terminator]> {
  let summary = "The value of a region that holds one expression";
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}
