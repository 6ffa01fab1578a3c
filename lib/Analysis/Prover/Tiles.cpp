#include "Tiles.h"
#include <set>

using namespace kerf;
using namespace kerf::races;

/// A smaller stride between blocks, between rounds or between two stores is not taken for a tile.
static constexpr int64_t leastTile = 2, leastRoundTile = 8, leastGapTile = 16;

Tiles::Tiles(Model &model) : model(model), terms(model.terms), tiles(model.buffers.size()) {
  SmallVector<Term> uses;
  for (const Event &event : model.events)
    uses.append({event.footprint.offset, event.guard});
  model.visitDeeply(uses, [&](Term term) {
    if (term->is(Kind::BlockDim))
      extentsUsed[term->value] = model.launch.readsBlockDim[term->value];
    return !term->isIndex();
  });
  findTiles();
  findWarpTiles();
  findDividedTiles();
  findSmallArrays();
  findFillingBlock();
  findFlatAxes();
  shareTiles();
}

void Tiles::noteTile(unsigned buffer, unsigned axis, int64_t extent) {
  if (extent <= model.launch.maxThreads)
    lower(tiles[buffer][axis], extent);
}

/// Whether the guard picks some threads of each block by their position along the axis.
static bool picksThreads(const Model &model, const Event &event, unsigned axis) {
  return llvm::any_of(conjunctsOf(event.guard), [&](Term condition) {
    return !condition->has(PerBlock | OnData) && !condition->rounds &&
           model.mentions(condition, model.thread[axis]);
  });
}

void Tiles::findTiles() {
  std::map<std::tuple<unsigned, unsigned, unsigned>, std::pair<int64_t, std::set<int64_t>>> stores;
  for (const Event &event : model.events) {
    Term address = event.footprint.offset;
    Polynomial offset(address);
    for (unsigned axis = 0; axis < 3; ++axis) {
      Term thread = model.thread[axis];
      Polynomial unit(terms.factorOut(address, thread).first);
      if (model.launch.block[axis] || (unit.parts.empty() && !unit.constant) ||
          picksThreads(model, event, axis))
        continue;
      const Buffer &buffer = model.buffers[event.buffer];
      int64_t perExtent = offset.weightOf(model.blockDim[axis]);
      if (buffer.space == Space::Threadgroup && buffer.size && unit.constant > 0 &&
          perExtent >= 0 && !event.guard->has(WithinBlock))
        lower(sharedLimit[axis],
              std::max<int64_t>(1, (static_cast<int64_t>(*buffer.size) - offset.constant -
                                    event.footprint.size + unit.constant) /
                                       (unit.constant + perExtent)));
      bool isFlat =
          axis == 0 && !model.thread[1]->isConstant() &&
          model.mentions(terms.factorOut(address, model.thread[1]).first, model.blockDim[0]);
      bool onlyHints = model.mentions(address, model.blockDim[axis]);

      // The digit above the thread's is a multiple of the same unit.
      Term scale = unit.parts.empty() ? terms.constant(1) : unit.parts[0].first;
      int64_t weight = unit.parts.empty() ? unit.constant : unit.parts[0].second;
      auto tryDigit = [&](Term digit, int64_t least) {
        int64_t multiple = digit->isConstant() ? 0 : offset.weightOf(terms.mul(digit, scale));
        if (multiple % weight != 0 || multiple / weight < (event.writes() ? least : leastRoundTile))
          return;
        if (!onlyHints)
          noteTile(event.buffer, axis, multiple / weight);
        else if (event.writes() && multiple / weight >= leastGapTile)
          lower(isFlat ? hintedThreads : hintedBlock[axis], multiple / weight);
      };
      for (Term digit : llvm::concat<Term>(model.block, model.thread))
        tryDigit(digit, leastTile);
      onlyHints |= usesExtent(axis);
      for (unsigned depth = 0; depth < event.loops.size(); ++depth)
        tryDigit(terms.round(depth), axis ? leastTile : leastRoundTile);
      if (event.writes() && unit.parts.empty() && weight > 0 &&
          !model.mentions(address, model.blockDim[axis])) {
        auto &[size, constants] =
            stores[{event.buffer, axis, terms.add(address, -offset.constant)->id}];
        size = weight;
        constants.insert(offset.constant);
      }
    }
  }
  for (const auto &[key, store] : stores) {
    const auto &[size, constants] = store;
    unsigned axis = std::get<1>(key);
    for (auto [before, after] : llvm::zip(constants, llvm::drop_begin(constants))) {
      int64_t gap = after - before;
      if (gap % size != 0 || gap / size < leastGapTile)
        continue;
      if (usesExtent(axis))
        lower(hintedBlock[axis], gap / size);
      else
        noteTile(std::get<0>(key), axis, gap / size);
    }
  }
  if (model.launch.readsOnlyLane && !model.launch.block[0])
    for (unsigned buffer = 0; buffer < tiles.size(); ++buffer)
      noteTile(buffer, 0, model.warpSize);
}

/// In `out[block * 4 + warp]` a block has four warps.
void Tiles::findWarpTiles() {
  if (model.launch.block[0] || model.flatThread != model.thread[0] || usesExtent(0) ||
      !model.warp->is(Kind::Div))
    return;
  for (const Event &event : model.events) {
    Term address = event.footprint.offset;
    Polynomial unit(terms.factorOut(address, model.warp).first);
    if (!event.writes() || (unit.parts.empty() && !unit.constant))
      continue;
    Term scale = unit.parts.empty() ? terms.constant(1) : unit.parts[0].first;
    int64_t weight = unit.parts.empty() ? unit.constant : unit.parts[0].second;
    for (Term block : model.block) {
      int64_t multiple = Polynomial(address).weightOf(terms.mul(block, scale));
      if (multiple % weight == 0 && multiple / weight >= leastTile &&
          multiple / weight <= model.launch.maxThreads)
        noteTile(event.buffer, 0, multiple / weight * model.warpSize);
    }
  }
}

/// The fewest threads that take `quotient`, a part of `address`, as far as the next digit above it.
/// 0 if there is none.
static int64_t threadsBelowNextDigit(Terms &terms, Term address, Term quotient) {
  Polynomial unit(terms.factorOut(address, quotient).first);
  if (unit.parts.empty() && !unit.constant)
    return 0;
  Term scale = unit.parts.empty() ? terms.constant(1) : unit.parts[0].first;
  int64_t weight = unit.parts.empty() ? unit.constant : unit.parts[0].second, threads = 0;
  for (auto [digit, multiple] :
       Polynomial(scale->isConstant() ? address : terms.factorOut(address, scale).first).parts)
    if (!digit->isFixed() && !digit->has(OnParameter | OnData) && multiple % weight == 0 &&
        multiple / weight >= leastTile && multiple / weight <= INT16_MAX)
      lower(threads, multiple / weight * quotient->arguments[1]->value);
  return threads;
}

/// A store may take the thread's number apart. `s[(t / 32 + 4 * round) * n + t % 32]` and
/// `s[(t + 128 * round) ^ mask]` are both for 128 threads.
void Tiles::findDividedTiles() {
  Term thread = model.thread[0];
  if (model.launch.block[0] || model.flatThread != thread || usesExtent(0))
    return;
  for (const Event &event : model.events) {
    if (!event.isPlainStore() || picksThreads(model, event, 0))
      continue;
    SmallVector<Term> coordinates{ArrayRef(event.footprint.rows)};
    coordinates.push_back(event.footprint.offset);
    // One warp would hide that the warp was forgotten.
    auto note = [&](int64_t threads) {
      if (threads > model.warpSize && threads % model.warpSize == 0)
        noteTile(event.buffer, 0, threads);
    };
    visitTerms(coordinates, [&](Term term) {
      if (term->is(Kind::Div) && term->arguments[0] == thread && term->arguments[1]->isConstant())
        for (Term coordinate : coordinates)
          note(threadsBelowNextDigit(terms, coordinate, term));
      // So is a shared `s[t / 32 % 4][t % 32]`.
      if (term->is(Kind::Mod) && term->arguments[0]->is(Kind::Div) &&
          term->arguments[0]->arguments[0] == thread &&
          model.buffers[event.buffer].space == Space::Threadgroup)
        if (Term period = terms.mul(term->arguments[0]->arguments[1], term->arguments[1]);
            period->isConstant() &&
            !model.mentions(event.footprint.offset, terms.div(thread, period)))
          note(period->value);
      if (Polynomial sum(term); sum.weightOf(thread) == 1)
        for (auto [part, weight] : sum.parts)
          if (part->is(Kind::Round))
            note(weight);
      return term->kind <= Kind::Select;
    });
  }
}

/// A shared array in which each thread has an element gives the size of the block, where that is
/// too small for a stride to show it, or where the index is cut to fit, as in `s[t % 64] = mine`.
void Tiles::findSmallArrays() {
  if (model.launch.block[0])
    return;
  for (const Event &event : model.events) {
    Polynomial offset(event.footprint.offset);
    if (model.buffers[event.buffer].space != Space::Threadgroup || !event.isPlainStore() ||
        event.guard->has(WithinBlock) || offset.parts.size() != 1)
      continue;
    Term index = offset.parts[0].first;
    if (index == model.thread[0] && sharedLimit[0] && sharedLimit[0] < leastRoundTile)
      noteTile(event.buffer, 0, sharedLimit[0]);
    // With 32 it is the lane, and the warp may well have been forgotten.
    if (!index->is(Kind::Mod) || index->arguments[0] != model.flatThread ||
        !index->arguments[1]->isConstant() || index->arguments[1]->value <= model.warpSize)
      continue;
    noteTile(event.buffer, 0, index->arguments[1]->value);
    for (unsigned axis : {1, 2})
      if (!model.launch.block[axis] && !model.launch.readsThread[axis])
        noteTile(event.buffer, axis, 1);
  }
}

void Tiles::findFillingBlock() {
  for (const Event &event : model.events) {
    const Buffer &buffer = model.buffers[event.buffer];
    Polynomial offset(event.footprint.offset);
    int64_t element = offset.weightOf(model.thread[0]), row = offset.weightOf(model.thread[1]);
    if (buffer.space != Space::Threadgroup || !buffer.size || !event.isPlainStore() ||
        offset.parts.size() != 2 || offset.constant || element <= 0 || row <= element)
      continue;
    Triple block{row / element, static_cast<int64_t>(*buffer.size) / row, 1};
    if (!model.launch.block[0] && !model.launch.block[1] && block[1] > 0 &&
        volume(block) <= model.launch.maxThreads)
      fillingBlock = block;
  }
}

/// Metal kernels take a row or a batch from the position in the grid, and leave it to the host that
/// a threadgroup has only one. That shows if each would store its own data in the same shared
/// place.
void Tiles::findFlatAxes() {
  for (unsigned axis = 1; axis < 3; ++axis) {
    Term thread = model.thread[axis];
    if (!model.launch.readsOnlyGridPosition[axis] || thread->isConstant())
      continue;
    auto shared = llvm::make_filter_range(model.events, [&](const Event &event) {
      return model.buffers[event.buffer].space == Space::Threadgroup;
    });
    auto tellsApart = [&](const Event &event) {
      // A lane's number does not, since a row may be of whole warps.
      Substitution anyLane{
          {terms.mod(model.flatThread, terms.constant(model.warpSize)), terms.constant(0)}};
      return model.mentions(terms.substitute(event.footprint.offset, anyLane), thread);
    };
    if (llvm::any_of(shared, tellsApart))
      continue;
    for (const Event &event : shared)
      if (event.kind == AccessKind::Write && !event.update && event.value &&
          model.mentions(event.value, thread))
        noteTile(event.buffer, axis, 1);
  }
}

/// A kernel has one size of block, so a buffer that implies none goes by the others.
void Tiles::shareTiles() {
  for (unsigned axis = 0; axis < 3; ++axis) {
    int64_t widest = 0;
    for (const Triple &tile : tiles)
      widest = std::max(widest, tile[axis]);
    for (Triple &tile : tiles)
      if (!tile[axis])
        tile[axis] = widest;
  }
}

Term Tiles::impliedBlock(unsigned buffer) const {
  SmallVector<Term> limits;
  for (auto [axis, extent] : llvm::enumerate(tiles[buffer]))
    if (extent)
      limits.push_back(terms.atMost(model.blockDim[axis], terms.constant(extent)));
  Term all = terms.all(limits);
  return all->isConstant() ? nullptr : all;
}

Scenario Tiles::likeliestLaunch() const {
  Scenario launch;
  const Launch &facts = model.launch;
  static constexpr Triple usual[] = {{256, 256, 64}, {16, 16, 16}, {8, 8, 4}};
  size_t axes = std::max<size_t>(llvm::count(facts.readsThread, true), 1);
  for (unsigned axis = 0; axis < 3; ++axis) {
    int64_t extent = 0;
    for (const Triple &tile : tiles)
      if (tile[axis])
        lower(extent, tile[axis]);
    // Rows of 18 or 33 are rows of 16 or 32, with a halo or with padding.
    if (auto power = static_cast<int64_t>(llvm::bit_floor<uint64_t>(extent));
        power >= fewThreads && extent - power <= 2)
      extent = power;
    if (!extent)
      extent = facts.readsThread[axis] ? usual[axes - 1][axis] : 1;
    if (sharedLimit[axis] && sharedLimit[axis] < extent)
      extent = static_cast<int64_t>(llvm::bit_floor<uint64_t>(sharedLimit[axis]));
    launch.block[axis] = facts.block[axis] ? facts.block[axis] : extent;
    launch.grid[axis] = facts.grid[axis]         ? facts.grid[axis]
                        : facts.likelyGrid[axis] ? facts.likelyGrid[axis]
                                                 : 2;
  }
  // A kernel that picks by SIMD-group, and reads only the block's height, has a group in each row.
  if (facts.presumesWarpCount && facts.readsBlockDim[1] && !facts.readsThread[1] &&
      !facts.block[0] && !facts.block[1])
    launch.block = {model.warpSize, fewThreads, launch.block[2]};
  for (unsigned axis : {2, 1, 0})
    while (!facts.block[axis] && launch.block[axis] > 1 && volume(launch.block) > facts.maxThreads)
      launch.block[axis] /= 2;
  return launch;
}
