#include "kerf/Dialect/SourceMap.h"

using namespace kerf;

bool SourceMap::precedes(Span first, Span second) const {
  auto pathTo = [&](Span span) {
    std::vector<unsigned> offsets;
    for (; span; span = files[span.file].include)
      offsets.insert(offsets.begin(), span.begin);
    return offsets;
  };
  return pathTo(first) < pathTo(second);
}
