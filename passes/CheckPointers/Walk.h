// Runs a kernel symbolically, for one thread, through both sides of every branch and into every
// call. A loop runs twice: its first round exactly, and one that stands for all the others.

#ifndef KERF_PASSES_CHECKPOINTERS_WALK_H
#define KERF_PASSES_CHECKPOINTERS_WALK_H

#include "Findings.h"

namespace kerf {

class PointerWalk {
public:
  PointerWalk(FuncOp kernel, const mlir::SymbolTable &symbols, Reporter &reporter)
      : kernel(kernel), symbols(symbols), memory(terms), findings(kernel, terms, memory, reporter) {
  }

  /// Reports what it finds. Returns false if the kernel was too large to finish.
  bool run();

private:
  struct Frame {
    FuncOp function;
    int64_t firstObject;
    /// The address of each variable.
    llvm::DenseMap<Value, Term> variables = llvm::DenseMap<Value, Term>();
    SmallVector<std::pair<State, Term>> returns;
    SmallVector<State> *breaks = nullptr, *continues = nullptr;
  };

  // Statements.cpp
  bool isExhausted() const;
  void execute(Block &block);
  void execute(Operation *statement);
  void declare(VarOp var);
  void branch(Term condition, llvm::function_ref<void()> whenTrue,
              llvm::function_ref<void()> whenFalse);
  void executeSwitch(SwitchOp op);
  SmallVector<State> runRound(LoopOp loop);
  SmallVector<int64_t> changedBy(LoopOp loop);
  void executeLoop(LoopOp loop);
  void executeReturn(ReturnOp op);
  Term call(CallOp op, ArrayRef<Term> arguments);
  Term callUnknown(Operation *op, ArrayRef<Term> arguments);

  // Expressions.cpp. A place evaluates to its address.
  static bool isNamedConstant(Value value);
  Term evaluate(Value value);
  Term evaluate(Operation *op, ArrayRef<Term> operands);
  Term opaque(Operation *op, int64_t variant, ArrayRef<Term> operands);
  Term arithmetic(Operation *op, BinaryKind kind, Term left, Term right);
  Term compare(BinaryOp op, Term left, Term right);
  Term convertTerm(CastOp op, Term operand);
  Term construct(ConstructOp op, ArrayRef<Term> elements);
  Term callBuiltin(BuiltinOp op, ArrayRef<Term> arguments);
  Term indexTerm(IndexKind kind, int axis);
  Term indexValue(IndexKind kind, Type type);
  Term read(Operation *op, Term address);
  Term write(Operation *op, Term address, Term value);

  FuncOp kernel;
  const mlir::SymbolTable &symbols;
  Terms terms;
  Memory memory;
  PointerFindings findings;
  Frame *frame = nullptr;
  unsigned steps = 0;
};

} // namespace kerf

#endif // KERF_PASSES_CHECKPOINTERS_WALK_H
