#include "kerf/Transforms/Combining/Explanations.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kerf;

static std::string describeCache(const Holder &cache, const Plan &plan) {
  return llvm::formatv(
      "gathered by address in {0} KB of shared memory{1}", cache.bytes >> 10,
      cache.large && plan.walk.teams ? ", or in a large launch all that a processor has" : "");
}

static std::string describeSpan(const Holder &span, const Plan &plan) {
  std::string text =
      span.release == Release::EachBatch
          ? span.sums ? "are started eight at a time" : "are made eight at a time, as one vector"
      : span.release == Release::OnMove  ? "are kept in registers while the address stays"
      : span.release == Release::EachRun ? "are merged with those of neighbouring threads"
      : span.size == 1
          ? "are combined in each thread and warp"
          : llvm::formatv("are combined in each thread and warp, {0} elements at a time", span.size)
                .str();
  bool isGathered =
      span.sink && (span.sums || span.release != Release::EachBatch || !isNarrowFloat(span.type));
  return isGathered ? text + ", and " + describeCache(plan.holders[*span.sink], plan) : text;
}

static std::string describeForm(const Site &site, const Plan &plan) {
  const Holder *holder = site.holders.empty() ? nullptr : &plan.holders[site.holders.front()];
  switch (site.strategy) {
  case Strategy::Plain:
    return "are not combined";
  case Strategy::Test:
    return "are skipped when they would change nothing";
  case Strategy::Warp:
  case Strategy::Together:
    return "are combined in each warp";
  case Strategy::Pairs:
    return "are combined in each warp, and made in pairs";
  case Strategy::Once:
    return "are made by one thread for all, since nothing tells its threads apart";
  case Strategy::Fixed:
    return holder->blockWide ? "are combined in each thread and block"
                             : "are combined in each thread and warp";
  case Strategy::Span:
    return describeSpan(*holder, plan);
  case Strategy::Table:
    return llvm::formatv("are gathered in a shared copy of its first {0} elements", holder->size);
  case Strategy::Cache:
    return "are " + describeCache(*holder, plan);
  case Strategy::Slots:
    return "take their slots from one reservation for each block";
  case Strategy::Exact:
    return "go to the workspace of their exact sums at once";
  }
  llvm_unreachable("every strategy has a description");
}

static StringRef describeReason(Reason reason) {
  static constexpr StringRef clauses[] = {
      "",
      ", since its threads all have one address",
      ", since the addresses lie in a small range",
      ", since the address comes from data",
      ", since a warp's lanes have one address in each round",
      ", since a loop keeps the address",
      ", since they are of neighbouring elements",
      ", since the address does not follow the block",
      ", since the address comes again with a period",
      ", since the address stays for runs of threads",
      ", since neighbouring threads update one row",
      ", since the address comes from data that may be sorted",
  };
  return clauses[static_cast<size_t>(reason)];
}

void kerf::explain(Reporter &reporter, ArrayRef<Plan> plans, StringRef prefix) {
  for (size_t index = 0; index < plans.front().sites.size(); ++index) {
    const Plan &plan = *llvm::find_if(
        plans, [&](const Plan &each) { return isa_and_nonnull<AtomicOp>(each.sites[index].op); });
    const Site &site = plan.sites[index];
    StringRef link = site.obstacle.empty()              ? ""
                     : site.strategy == Strategy::Plain ? ": "
                                                        : ", and no further: ";
    reporter.report(site.op, Diag::Pass,
                    prefix + "updates of '" + site.buffer + "' " + describeForm(site, plan) +
                        describeReason(site.reason) + link + site.obstacle);
  }
}

std::string kerf::describeWalk(const Walk &walk) {
  std::string text;
  if (!walk.dealings.empty())
    text = walk.deals(Dealing::Spread) ? ", and spreads its loop over the lanes"
                                       : ", and deals out the rounds of its loop like blocks";
  return walk.course ? text + ", and goes through the grid so that addresses stay" : text;
}
