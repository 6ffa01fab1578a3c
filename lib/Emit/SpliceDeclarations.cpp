// Compares functions, structs and launches, and gathers the edits of a whole module.

#include "Splicer.h"
#include "kerf/Dialect/Helpers.h"
#include "kerf/Dialect/Workspaces.h"
#include "kerf/Support/GeneratedNames.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace kerf;

/// The edits that one op of the module asks of the text that it came from.
struct Splicer::Text {
  Operation *old, *now;
  Edits edits;
  /// Edits to text that only this instance of a template has: its explicit instantiation.
  Edits own;
};

Splicer::Splicer(ModuleOp original, ModuleOp module, const SourceMap &sources,
                 const SpliceOptions &options)
    : original(original), sources(sources), options(options), originalSymbols(original),
      printer(module, this) {
  original.walk([&](Operation *op) {
    if (const Origin *origin = originOf(op->getLoc()))
      imported[origin] = op;
  });
  if (targetOf(module).isMSL() && !sources.usesMetalNamespace)
    printer.library = "metal::";
}

static SmallVector<ParamOp> writtenParams(FuncOp function) {
  return llvm::to_vector(llvm::drop_begin(function.getParams(), function.getMethod() ? 1 : 0));
}

/// The type of a workspace, with the instance's argument in place of the template's parameter.
static std::string workspaceOfInstance(FuncOp instance, StringRef element) {
  auto argument = marks::templateArguments.of(instance).getAs<mlir::StringAttr>(element);
  return ("kerf_exact<" + (argument ? argument.getValue() : element) + "> *").str();
}

void Splicer::diffParams(FuncOp old, FuncOp now, const Signature &signature, Edits &edits) {
  SmallVector<ParamOp> before = writtenParams(old), after = writtenParams(now);
  auto isUnchanged = [&](ParamOp was, ParamOp is) {
    Edits none;
    return diffOp(was, is, Precedence::Comma, none);
  };
  if (llvm::equal(before, after, isUnchanged))
    return;
  if (signature.macroUse) {
    macroUses.insert(signature.macroUse);
    return;
  }
  bool isInstantiation = signature.kind == Signature::Instantiation;
  if (isInstantiation && !signature.list)
    return;
  if (!signature.list || signature.params.size() != before.size() ||
      llvm::any_of(signature.params, [](Span span) { return !span; })) {
    printer.reporter.refuse(now.getLoc(), Diag::CannotRewrite,
                            "the parameters of '" + now.getSourceName() +
                                "' must change, but its declaration does not list them one by one");
    return;
  }

  // Each old parameter gives way to those from its successor up to the next one's.
  SmallVector<SmallVector<std::string>> slots(std::max<size_t>(before.size(), 1));
  size_t slot = 0;
  for (ParamOp param : after) {
    auto sameOrigin = [&](ParamOp other) { return other.getLoc() == param.getLoc(); };
    const auto *source = llvm::find_if(before, sameOrigin);
    size_t index = source - before.begin();
    if (source != before.end())
      slot = std::max(slot, index);
    if (source != before.end() && isUnchanged(*source, param))
      slots[slot].push_back(sources.text(signature.params[index]).str());
    else if (WorkspaceAttr sums = isInstantiation ? marks::workspace.of(param) : nullptr)
      slots[slot].push_back(workspaceOfInstance(now, sums.getSpelling()));
    else
      slots[slot].push_back(isInstantiation ? printer.parameterType(param)
                                            : printer.parameter(param));
    // Once one parameter has a default, the rest must.
    if (isHelperName(param.getName()) && source == before.end() && now.getKernel() &&
        !isInstantiation && targetOf(original).isCUDA() &&
        sources.text(signature.list).contains('='))
      slots[slot].back() += param.getName() == generated::grid ? " = dim3()" : " = {}";
  }
  if (before.empty()) {
    edits.push_back({signature.list, llvm::join(slots.front(), ", ")});
    return;
  }

  // New parameters get a line each if the old ones have.
  std::string separator = ", ";
  for (auto [previous, next] : llvm::zip(signature.params, llvm::drop_begin(signature.params)))
    if (sources.text({next.file, previous.end, next.begin}).contains('\n') && separator == ", ")
      separator = ",\n" + marginOf(sources, next).str();
  if (separator == ", " && (isTwin(now) || now->hasAttr(marks::formerName)) &&
      targetOf(original).isMSL())
    separator = ",\n" + marginOf(sources, signature.list).str() + "    ";
  bool anyKept = false;
  for (auto [index, span] : llvm::enumerate(signature.params)) {
    std::string text = llvm::join(slots[index], separator);
    Span replaced = span;
    if (text.empty() && anyKept)
      replaced.begin = signature.params[index - 1].end;
    else if (text.empty() && index + 1 < before.size())
      replaced.end = signature.params[index + 1].begin;
    anyKept |= !text.empty();
    if (text != sources.text(replaced))
      edits.push_back({replaced, text});
  }
}

/// `span` with the qualifiers before it, which Clang's range of a type leaves out.
static Span withQualifiers(const SourceMap &sources, Span span) {
  StringRef before = sources.files[span.file].text.take_front(span.begin).rtrim();
  for (StringRef word : {"const", "volatile", "device", "constant", "threadgroup", "thread"})
    if (before.consume_back(word) && (before.empty() || llvm::isSpace(before.back())))
      return withQualifiers(sources, {span.file, static_cast<unsigned>(before.size()), span.end});
  return span;
}

/// Gives a CUDA kernel launch bounds. They come first, so that any which `#if` hid from kerf win.
static Edit addLaunchBounds(const SourceMap &sources, const Signature &signature,
                            uint64_t threads) {
  constexpr StringRef keyword = "__global__";
  Span at = signature.name.atBegin();
  if (signature.result && signature.result < at) {
    at = signature.result;
    StringRef before = sources.files[at.file].text.take_front(at.begin).rtrim(" \t");
    if (before.consume_back(keyword) && (before.empty() || llvm::isSpace(before.back())))
      at = {at.file, static_cast<unsigned>(before.size()),
            static_cast<unsigned>(before.size() + keyword.size())};
  }
  StringRef margin = marginOf(sources, at);
  StringRef before = sources.files[at.file].text.take_front(at.begin);
  bool startsLine = before.consume_back(margin) && (before.empty() || before.back() == '\n');
  return {at, llvm::formatv("__launch_bounds__({0}){1}{2}", threads,
                            startsLine ? "\n" + margin.str() : " ", sources.text(at))};
}

void Splicer::diffFunction(FuncOp old, FuncOp now, Text &text) {
  const Origin &origin = originOrEmpty(old);
  for (const Signature &signature : origin.signatures) {
    Edits &edits = signature.kind == Signature::Instantiation ? text.own : text.edits;
    diffParams(old, now, signature, edits);
    if (signature.kind == Signature::Definition && now.getMaxThreads() && !old.getMaxThreads()) {
      if (signature.macroUse)
        macroUses.insert(signature.macroUse);
      else if (signature.name)
        edits.push_back(addLaunchBounds(sources, signature, *now.getMaxThreads()));
    }
    if (old.getResultType() != now.getResultType() && signature.result) {
      Span written = withQualifiers(sources, signature.result);
      bool hugsName = !llvm::isSpace(sources.files[written.file].text[written.end]);
      edits.push_back({written, printer.typeName(now.getResultType()) + (hugsName ? " " : "")});
    }
  }

  // The file's own indentation is the step from a function to its first statement.
  BodyText body = origin.bodies.empty() ? BodyText() : origin.bodies.front();
  SmallVector<Operation *> statements = statementsOf(*old.getBody());
  if (Span first = statements.empty() ? Span() : originOrEmpty(statements.front()).statement;
      first && body.text) {
    StringRef step = marginOf(sources, first);
    if (step.consume_front(marginOf(sources, body.text.atEnd())) && !step.empty())
      printer.indentation = step;
  }
  // A template's text says more than one instance does, and a directive is no op.
  isAfresh &= body.text && !now.getPattern() && !old->hasAttr(marks::constructor) &&
              !sources.text(body.text).contains('#');
  if (isAfresh) {
    text.edits.push_back({body.text, indentAfterFirst(printer.braced(*now.getBody()),
                                                      marginOf(sources, body.text))});
  } else if (!diffBlock(*old.getBody(), *now.getBody(), body, text.edits)) {
    if (!origin.signatures.empty() && origin.signatures.front().macroUse)
      macroUses.insert(origin.signatures.front().macroUse);
    else
      printer.reporter.refuse(now.getLoc(), Diag::CannotRewrite,
                              "a repair in '" + now.getSourceName() + "' has no text to go in");
  }
}

/// Whether `skipped` is a part of one statement, which an edit would leave out or cut it off from.
static bool isCutOff(Span skipped, FuncOp function, const Edits &edits, const SourceMap &sources) {
  auto touches = [&](Span span) {
    Span gap{skipped.file, std::min(span.end, skipped.end), std::max(span.begin, skipped.begin)};
    return span.file == skipped.file &&
           llvm::all_of(llvm::split(sources.text(gap), '\n'), [](StringRef line) {
             line = line.trim();
             return line.empty() || line.starts_with("//") || line.starts_with("/*") ||
                    line.starts_with("#");
           });
  };
  Span statement;
  function.walk([&](Operation *op) {
    Span own = op->getNumResults() == 1 ? originOrEmpty(op).statement : Span();
    // A statement's text stops short of a semicolon that follows a directive.
    if (own && (own.contains(skipped) ||
                (own.end <= skipped.begin && touches(own) && !sources.text(own).ends_with(";"))))
      statement = own;
  });
  StringRef directive = sources.text(skipped).split('\n').first.trim();
  return statement && llvm::any_of(edits, [&](const Edit &edit) {
           return (statement.contains(edit.span) || edit.span.contains(statement)) &&
                  touches(edit.span) && !StringRef(edit.text).contains(directive);
         });
}

void Splicer::checkSkippedText(FuncOp old, FuncOp now, const Edits &edits) {
  const Origin &origin = originOrEmpty(old);
  auto flattened = marks::flattenedNames.of(now);
  for (Span skipped : sources.skipped) {
    if (origin.bodies.empty() || !origin.bodies.front().text.contains(skipped))
      continue;
    Location location = locationOf(sources, skipped, old.getContext());
    if (isCutOff(skipped, old, edits, sources))
      printer.reporter.refuse(location, Diag::CannotRewrite,
                              "this #if stands within a statement that must change; put whole "
                              "statements in its branches");
    SmallVector<StringRef> words;
    llvm::SplitString(sources.text(skipped), words, " \t\n()[]{}<>,;.*&+-/=!?:|^~%");
    for (StringRef word : words)
      if (flattened && llvm::is_contained(flattened.getAsValueRange<mlir::StringAttr>(), word))
        printer.reporter.refuse(location, Diag::CannotFlatten,
                                "text that #if skips names '" + word +
                                    "', and would no longer compile once that is flattened; remove "
                                    "it, or pass --flatten=never");
    printer.reporter.report(location, Diag::SkippedText,
                            "this text in '" + now.getSourceName() +
                                "' is skipped by #if, so it was neither checked nor repaired");
  }
}

/// The explicit instantiation of a copy of an MSL kernel. The original's may name its type in a way
/// that the copy's parameters do not fit.
static std::string instantiateKernel(FuncOp copy) {
  StringRef original = marks::spelling.of(copy);
  std::string instance = (copy.getSourceName() + original.substr(original.find('<'))).str();
  return llvm::formatv("template [[host_name(\"{0}\")]] [[kernel]] decltype({1}) {1};",
                       copy.getHostName().value_or(""), instance);
}

/// Whether `text` removes a macro that it has not defined itself.
static bool redefinesMacros(StringRef text) {
  llvm::StringSet<> own;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line = line.ltrim(); !line.consume_front("#"))
      continue;
    auto [directive, rest] = llvm::getToken(line);
    StringRef name = llvm::getToken(rest, " \t\r(/").first;
    if (directive == "define")
      own.insert(name);
    if (directive == "undef" && !own.contains(name))
      return true;
  }
  return false;
}

/// A template may call a specialisation that stands after it, but the copy of that is a plain
/// function. Returns where it must be declared for such a caller; nowhere if there is none.
static Span placeForPrototype(FuncOp copy, const SourceMap &sources) {
  Span first;
  copy->getParentOp()->walk([&](CallOp call) {
    auto caller = call->getParentOfType<FuncOp>();
    if (!caller || call.getCallee() != copy.getSymName())
      return;
    const Origin &origin = originOrEmpty(caller);
    Span at = origin.topLevel, own = origin.signatures.empty() ? at : origin.signatures[0].whole;
    // It belongs in the caller's namespace, but not in its class.
    if (own && own.file == at.file && !caller.getMethod() &&
        sources.text({at.file, at.begin, own.begin}).contains('{'))
      at = own.atBegin();
    if (at && (!first || sources.precedes(at, first)))
      first = at;
  });
  auto isLater = [&](const Signature &known) { return sources.precedes(first, known.whole); };
  return first && llvm::all_of(originOrEmpty(copy).signatures, isLater) &&
                 first != originOrEmpty(copy).topLevel
             ? first
             : Span();
}

/// A comment that follows the declaration on its line stays there.
static Edit insertAfter(const Signature &signature, const std::string &text,
                        const SourceMap &sources) {
  Span end = signature.whole.atEnd();
  StringRef rest = sources.files[end.file].text.substr(end.end).split('\n').first;
  if (rest.ltrim().starts_with("//"))
    end.begin = end.end += rest.size();
  return {end, indentAfterFirst(text, marginOf(sources, signature.whole))};
}

std::string Splicer::launcherAfter(FuncOp now, const Signature &signature) {
  if (!now->hasAttr(marks::launcher) || signature.kind == Signature::Instantiation)
    return "";
  auto declared = [&](ParamOp param) {
    Operation *was = importedAs(param);
    Edits none;
    bool isNamed = was && originOrEmpty(was).text && diffOp(was, param, Precedence::Comma, none) &&
                   sources.text(originOrEmpty(was).text).contains(param.getName());
    return isNamed ? sources.text(originOrEmpty(was).text).str() : printer.parameter(param);
  };
  const Signature &defined = originOrEmpty(now).signatures.front();
  return "\n\n" + printer.launcher(
                      now, defined.templateHeader ? sources.text(defined.templateHeader) : "",
                      defined.templateArguments, declared, signature.kind == Signature::Definition,
                      signature.qualifier ? sources.text(signature.qualifier) : "");
}

/// Inserts after each declaration of `old` a copy that has `changes` and the name of `now`.
void Splicer::copyFunction(FuncOp old, FuncOp now, const Edits &changes, Edits &edits) {
  const std::vector<Signature> &signatures = originOrEmpty(old).signatures;
  for (const Signature &signature : signatures) {
    if (signature.macroUse) {
      macroUses.insert(signature.macroUse);
      continue;
    }
    if (!signature.whole || !signature.name) {
      printer.reporter.refuse(now.getLoc(), Diag::CannotRewrite,
                              "this function is used on both shared and private memory, and cannot "
                              "be copied; write one for each");
      continue;
    }
    if (redefinesMacros(sources.text(signature.whole))) {
      printer.reporter.refuse(now.getLoc(), Diag::CannotRewrite,
                              "'" + old.getSourceName() +
                                  "' must be copied, but its #undef would give the copy another "
                                  "meaning; move that out of the function");
      continue;
    }
    Edits copy = changes;
    copy.push_back({signature.name, now.getSourceName().str()});
    for (Span left :
         llvm::make_filter_range(signature.notCopied, [](Span span) { return bool(span); })) {
      left.end += sources.files[left.file].text.substr(left.end).take_while(llvm::isSpace).size();
      copy.push_back({left, ""});
    }
    if (signature.hostName && now.getHostName())
      copy.push_back({signature.hostName, "(\"" + now.getHostName()->str() + "\")"});
    if (now->hasAttr(marks::specialization) && signature.kind == Signature::Definition)
      if (Span at = placeForPrototype(now, sources)) {
        Span head{signature.whole.file, signature.whole.begin,
                  originOrEmpty(old).bodies.front().text.begin};
        edits.push_back({at, indentAfterFirst(StringRef(quote(head, copy)).rtrim().str() + ";\n",
                                              marginOf(sources, at))});
      }
    bool isEntry =
        now.getKernel() && targetOf(original).isMSL() && signature.kind == Signature::Instantiation;
    std::string text = isEntry ? instantiateKernel(now) : quote(signature.whole, copy);
    text += launcherAfter(now, signature);
    edits.push_back(insertAfter(signature,
                                (signature.kind == Signature::Definition ? "\n\n" : "\n") +
                                    lineAbove(signature.whole) + text,
                                sources));
  }
}

/// A kernel that needs workspaces keeps its text, but not its name.
void Splicer::renameKernel(FuncOp old, FuncOp now, Text &text) {
  for (const Signature &signature : originOrEmpty(old).signatures) {
    if (signature.macroUse) {
      macroUses.insert(signature.macroUse);
    } else if (!signature.whole || !signature.name) {
      printer.reporter.refuse(now.getLoc(), Diag::CannotRewrite,
                              "this kernel must be renamed, but its name cannot be edited");
    } else if (signature.kind == Signature::Instantiation && targetOf(original).isMSL()) {
      text.own = {{signature.whole, instantiateKernel(now)}};
    } else {
      Edits &edits = signature.kind == Signature::Instantiation ? text.own : text.edits;
      edits.push_back({signature.name, now.getSourceName().str()});
      if (signature.hostName && now.getHostName())
        edits.push_back({signature.hostName, "(\"" + now.getHostName()->str() + "\")"});
      if (std::string launcher = launcherAfter(now, signature); !launcher.empty())
        edits.push_back(insertAfter(signature, launcher, sources));
    }
  }
}

void Splicer::redirectLaunches(Edits &edits) {
  // In a template, one launch may be of several overloads.
  std::map<Span, llvm::SmallDenseSet<mlir::StringAttr, 2>> launchers;
  for (LaunchOp launch : printer.module.getOps<LaunchOp>())
    launchers[originOrEmpty(launch).name].insert(launch.getLauncherAttr());
  for (LaunchOp launch : printer.module.getOps<LaunchOp>())
    if (launch.getLauncher())
      redirectLaunch(launch, launchers[originOrEmpty(launch).name].size() > 1, edits);
}

void Splicer::redirectLaunch(LaunchOp launch, bool isDivided, Edits &edits) {
  const Origin &origin = originOrEmpty(launch);
  auto kernel = printer.symbols.lookup<FuncOp>(launch.getKernel());
  if (isQuery(launch) && !origin.macroUse) {
    Edit name{origin.name, kernel.getSourceName().str()};
    if (kernel->hasAttr(marks::formerName) && !llvm::is_contained(edits, name))
      edits.push_back(name);
    return;
  }
  if (!origin.name || !origin.configuration || origin.macroUse || isDivided ||
      llvm::any_of(origin.configurationArguments, [](Span span) { return !span; })) {
    // Unless the kernel has been renamed, a launch that stays as it is is slower but right.
    if (!kernel->hasAttr(marks::formerName))
      return;
    if (origin.macroUse)
      macroUses.insert(origin.macroUse);
    else
      printer.reporter.refuse(
          launch.getLoc(), Diag::CannotRewrite,
          "this launch must go through '" + *launch.getLauncher() +
              "', but cannot be edited; write it out, with <<<>>>, for this one kernel");
    return;
  }
  auto arguments = llvm::map_to_vector(origin.configurationArguments,
                                       [&](Span span) { return sources.text(span).str(); });
  arguments.resize(4, "0");
  Edit name{origin.name, launch.getLauncher()->str()};
  if (llvm::is_contained(edits, name))
    return;
  edits.push_back(name);
  edits.push_back({origin.configuration, "(" + llvm::join(arguments, ", ") +
                                             (launch.getArguments().empty() ? "" : ", ")});
}

/// Whether `span` is in a branch that `if constexpr` discards in this instance.
static bool isDiscarded(Operation *instance, Span span) {
  return instance
      ->walk([&](ScopeOp scope) {
        const Origin &origin = originOrEmpty(scope);
        bool outside = !origin.bodies.empty() && origin.statement.contains(span) &&
                       !origin.bodies.front().text.contains(span);
        return outside ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

/// Where the definition of `copy` is inserted, if it is a twin that stands in no namespace.
static Span placeOfTwin(Operation *copy, const Edits &insertions, const SourceMap &sources) {
  const Origin &origin = originOrEmpty(copy);
  if (!copy->hasAttr(marks::twinOf) || insertions.empty() || origin.topLevel.file != 0)
    return {};
  const Signature &defined = origin.signatures.front();
  bool isAtFileScope = defined.kind == Signature::Definition && defined.whole.file == 0 &&
                       !sources.text({0, origin.topLevel.begin, defined.whole.begin}).contains('{');
  Span at = insertions.front().span;
  return isAtFileScope && at.file == 0 && defined.whole.end <= at.begin ? at : Span();
}

static bool isRenamed(Operation *op) {
  return op->hasAttr(marks::formerName) && !op->hasAttr(marks::twinOf);
}

llvm::FailureOr<Splice> Splicer::run() {
  // The ops that are one text: the instances of a template, and their copies of one name. Inner
  // texts come first, so that their edits are known when an outer one is quoted. A copy with a
  // launcher comes after the others, which that names.
  std::map<std::tuple<unsigned, Span, Operation *, bool, std::string>, std::vector<Text>> groups;
  std::set<Span> bodies;
  for (Operation &op : *printer.module.getBody()) {
    Operation *old = isa<FuncOp, StructOp>(op) ? importedAs(&op) : nullptr;
    auto function = dyn_cast<FuncOp>(op);
    if (!old || old->getName() != op.getName() || op.hasAttr(marks::lambda) ||
        (function && function.getLibrary()))
      continue;
    const Origin &origin = originOrEmpty(old);
    Span body = origin.bodies.empty() ? Span() : origin.bodies.front().text;
    bool isCopy = function && function.getSourceName() != cast<FuncOp>(old).getSourceName() &&
                  !isRenamed(function);
    if (function)
      bodies.insert(body);
    groups[{body.end - body.begin, body, body ? nullptr : old, op.hasAttr(marks::launcher),
            isCopy ? function.getSourceName().str() : ""}]
        .push_back({old, &op});
  }

  Edits edits, copies;
  llvm::MapVector<Operation *, Edits> pending;
  Span helpersAt;
  for (auto &[key, texts] : groups) {
    Edits merged;
    for (Text &text : texts) {
      presentStatements.clear();
      isAfresh = options.afresh.contains(text.now);
      text.now->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
        if (isStatement(op))
          presentStatements.try_emplace(originOf(op->getLoc()), op);
      });
      if (auto function = dyn_cast<FuncOp>(text.now))
        diffFunction(cast<FuncOp>(text.old), function, text);
      else if (!diffBlock(text.old->getRegion(0).front(), text.now->getRegion(0).front(),
                          originOrEmpty(text.old).bodies.front(), text.edits))
        printer.reporter.refuse(text.now->getLoc(), Diag::CannotRewrite,
                                "the members of this struct must change, but cannot be edited");
      if (isRenamed(text.now))
        renameKernel(cast<FuncOp>(text.old), cast<FuncOp>(text.now), text);
      for (const Edit &edit : text.edits)
        if (&text == &texts.front() || !llvm::is_contained(merged, edit))
          merged.push_back(edit);
    }
    for (const Text &text : llvm::drop_begin(texts, texts.size() == 1 ? 1 : 0))
      for (const Edit &edit : merged)
        if (macroUses.empty() && !llvm::is_contained(text.edits, edit) &&
            !isDiscarded(text.old, edit.span)) {
          printer.reporter.refuse(
              text.now->getLoc(), Diag::CannotRewrite,
              "the instances of this template need different repairs, such as '" +
                  StringRef(edit.text).trim() +
                  "' for one of them; specialise it, or choose one with --kernel");
          break;
        }

    bool isCopy = !std::get<std::string>(key).empty();
    auto function = dyn_cast<FuncOp>(texts.front().now);
    for (Text &text : texts) {
      llvm::append_range(text.own, isCopy ? merged : Edits());
      if (isCopy)
        copyFunction(cast<FuncOp>(text.old), cast<FuncOp>(text.now), text.own, pending[text.now]);
      else
        llvm::append_range(edits, text.own);
    }
    Span body = std::get<Span>(key);
    auto next = bodies.lower_bound(body);
    bool isNested = function && next != bodies.begin() &&
                    llvm::any_of(llvm::make_range(bodies.begin(), next), [&](Span outer) {
                      return !merged.empty() && outer.contains(body);
                    });
    if (!isCopy)
      llvm::append_range(isNested ? nestedEdits : edits, merged);
    if (function && (isCopy || !merged.empty())) {
      checkSkippedText(cast<FuncOp>(texts.front().old), function, merged);
      // Its parameters then have types from the helpers.
      Span start = isRenamed(function) ? originOrEmpty(function).firstTopLevel
                                       : originOrEmpty(function).topLevel;
      if (start && (!helpersAt || sources.precedes(start, helpersAt)))
        helpersAt = start;
    }
  }
  Span firstTwin;
  for (const auto &[copy, insertions] : pending)
    if (Span at = placeOfTwin(copy, insertions, sources); at && (!firstTwin || at < firstTwin))
      firstTwin = at;
  // The copies of one text all follow it, so there a callee must come before its callers.
  for (Operation *copy : llvm::make_first_range(pending))
    for (FuncOp callee : reachableFrom(cast<FuncOp>(copy), printer.symbols))
      if (pending.contains(callee) &&
          originOrEmpty(callee).topLevel == originOrEmpty(copy).topLevel)
        for (const Edit &insertion : std::exchange(pending[callee], {}))
          if (!llvm::is_contained(copies, insertion))
            copies.push_back(insertion);
  redirectLaunches(edits);

  for (auto [index, file] : llvm::enumerate(sources.files))
    addNestedEdits({static_cast<int>(index), 0, static_cast<unsigned>(file.text.size())}, edits);
  llvm::append_range(edits, copies);
  if (helpersAt)
    addHelpers(helpersAt, firstTwin, edits);
  if ((printer.reporter.failed() || hasOverlap) && macroUses.empty())
    return mlir::failure();
  return Splice{std::move(edits), std::move(macroUses)};
}

llvm::FailureOr<Splice> kerf::splice(ModuleOp original, ModuleOp module, const SourceMap &sources,
                                     const SpliceOptions &options) {
  return Splicer(original, module, sources, options).run();
}
