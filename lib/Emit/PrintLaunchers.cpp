// The host functions that choose between a kernel and its twin, and that tend its workspaces.

#include "Printer.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Support/GeneratedNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf;

std::string Printer::roundsOf(FuncOp twin, FuncOp kernel) {
  auto rounds = marks::rounds.of(twin);
  if (!rounds)
    return "1";
  SmallVector<std::string> factors;
  for (const char *extent : {generated::grid, "kerf_block"})
    for (char axis : {'x', 'y', 'z'})
      factors.push_back(std::string(extent) + "." + axis);
  for (ParamOp param : kernel.getParams())
    factors.push_back(nameOf(param));
  std::string text = std::to_string(rounds[0]) + ".0";
  if (rounds[1] != 1)
    text += " / " + std::to_string(rounds[1]);
  for (auto [factor, power] : llvm::zip(factors, rounds.asArrayRef().drop_front(2)))
    for (int64_t n = 0; n < std::abs(power); ++n)
      text += (power > 0 ? " * " : " / ") + factor;
  return text;
}

std::string Printer::dispatch(FuncOp kernel, FuncOp twin, StringRef instance, StringRef margin) {
  auto arguments = llvm::map_to_vector(kernel.getParams(), [&](ParamOp p) { return nameOf(p); });
  SmallVector<std::string> passed{generated::grid, "kerf_block", "kerf_shared", "kerf_stream"};
  auto stopAtSum = [](HelperOp op) {
    return isHelper(op, Helper::AddForAll) ? mlir::WalkResult::interrupt()
                                           : mlir::WalkResult::advance();
  };
  // Where one thread acts for all, the others cost too little to repay the code of a choice.
  if (!twin || twin.walk(stopAtSum).wasInterrupted())
    return withParameters(
        (margin + nameOf(kernel) + instance + "<<<" + llvm::join(passed, ", ") + ">>>").str(),
        arguments);
  auto plain = marks::plain.of(twin);
  passed.insert(passed.begin(),
                {nameOf(plain ? symbols.lookup(plain.getAttr()) : kernel) + instance.str(),
                 nameOf(kernel) + instance.str(), nameOf(twin) + instance.str(),
                 twin->hasAttr(marks::teams) ? "/*teams=*/true" : "/*teams=*/false",
                 "/*rounds=*/" + roundsOf(twin, kernel)});
  llvm::append_range(passed, arguments);
  // A reference cannot be deduced.
  std::string types;
  if (llvm::any_of(kernel.getParams(), [](ParamOp param) { return param.getReference(); }))
    types = "<decltype(" + llvm::join(arguments, "), decltype(") + ")>";
  return withParameters(margin.str() + helper(Helper::Dispatch, twin.getLoc()) + types, passed);
}

std::string Printer::needOf(const Workspace &workspace) {
  auto kernel = workspace.memory->getParentOfType<FuncOp>();
  WorkspaceAttr facts = workspace.facts;
  auto inWord = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::string length =
      facts.getLength().empty() ? (generated::length + workspace.stem()).str() : "";
  for (StringRef rest = facts.getLength(); !rest.empty();) {
    StringRef word = inWord(rest[0]) ? rest.take_while(inWord) : rest.take_front();
    rest = rest.drop_front(word.size());
    ParamOp param = length.ends_with('.') ? ParamOp() : paramNamed(kernel, word);
    length += param                ? nameOf(param)
              : word == "gridDim"  ? generated::grid
              : word == "blockDim" ? "kerf_block"
                                   : word.str();
  }
  if (facts.getStated() || facts.getLength().empty())
    length = llvm::formatv("double({0}), sizeof(*{1})", length, nameOf(workspace.origin(symbols)));
  return llvm::formatv("kerf_need_of<{0}>({1})", facts.getSpelling(), length);
}

std::string Printer::exactSteps(FuncOp kernel, FuncOp twin, StringRef instance) {
  SmallVector<Workspace, 1> workspaces = workspacesOf(kernel);
  std::string outer = indentation, inner = outer + indentation, innermost = inner + indentation;
  auto needs = llvm::map_to_vector(workspaces, [&](const Workspace &each) { return needOf(each); });
  StringRef name = kernel.getSourceName().drop_back(StringRef(generated::exact).size());
  std::string text =
      withParameters(
          llvm::formatv("{0}{1}<{2}> kerf_run", outer, helper(Helper::Steps, kernel.getLoc()),
                        workspaces.size()),
          {"\"" + name.str() + "\"",
           kernel->hasAttr(marks::repeatable) ? "/*mayRepeat=*/true" : "/*mayRepeat=*/false",
           "kerf_block", "kerf_stream", "{" + llvm::join(needs, ", ") + "}"}) +
      ";\n" + outer + "while (kerf_run.next()) {\n";
  for (auto [index, each] : llvm::enumerate(workspaces))
    text += llvm::formatv("{0}auto {1} = ({2})kerf_run.workspaces[{4}];\n"
                          "{0}kerf_tile {3} = kerf_run.tiles[{4}];\n",
                          inner, nameOf(each.memory), parameterType(each.memory), nameOf(each.tile),
                          index);
  auto arguments = llvm::map_to_vector(kernel.getParams(), [&](ParamOp p) { return nameOf(p); });
  return text + inner + "if (kerf_run.blocks)\n" +
         withParameters(innermost + nameOf(kernel) + instance.str() +
                            "<<<kerf_run.blocks, kerf_run.threads, 0, kerf_stream>>>",
                        arguments) +
         ";\n" + inner + "else\n" + dispatch(kernel, twin, instance, innermost) + ";\n" + outer +
         "}";
}

std::string Printer::launcher(FuncOp launched, StringRef templateHeader, StringRef instance,
                              llvm::function_ref<std::string(ParamOp)> declared, bool withBody,
                              StringRef qualifier) {
  auto original = marks::twinOf.of(launched);
  FuncOp kernel = original ? symbols.lookup<FuncOp>(original.getAttr()) : launched;
  FuncOp twin = original ? launched : FuncOp();
  SmallVector<std::string> params{"dim3 kerf_grid", "dim3 kerf_block", "size_t kerf_shared",
                                  "cudaStream_t kerf_stream"};
  SmallVector<ParamOp, 8> passed = kernel.getParams();
  SmallVector<Workspace, 1> workspaces = workspacesOf(kernel);
  for (const Workspace &each : workspaces) {
    if (each.facts.getLength().empty())
      params.push_back("size_t " + (generated::length + each.stem()).str());
    llvm::erase(passed, each.memory);
    llvm::erase(passed, each.tile);
  }
  llvm::append_range(params, llvm::map_range(passed, declared));
  std::string text = withParameters((templateHeader.empty() ? "" : templateHeader.str() + "\n") +
                                        "[[maybe_unused]] static inline void " + qualifier.str() +
                                        marks::launcher.of(launched).str(),
                                    params);
  if (!withBody)
    text += ";";
  else if (workspaces.empty())
    text += " {\n" + dispatch(kernel, twin, instance, indentation) + ";\n}";
  else
    text += " {\n" + exactSteps(kernel, twin, instance) + "\n}";
  // NVRTC compiles no host code.
  return "#ifndef __CUDACC_RTC__\n" + text + "\n#endif";
}
