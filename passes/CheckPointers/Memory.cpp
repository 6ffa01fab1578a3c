#include "Memory.h"

using namespace kerf;
using enum TermKind;

Term Memory::allocate(Operation *declaration, Term value) {
  Term object = terms.make({Object, mark(), {}, {}, declaration});
  lives.push_back({declaration});
  state.objects[object->number] = value;
  return object;
}

void Memory::release(int64_t from) {
  for (int64_t object = from; object < mark(); ++object)
    lives[object].hasEnded = !lives[object].isKept;
  state.objects.erase(state.objects.lower_bound(from), state.objects.end());
}

Term Memory::loadLocal(Term address, Type type) {
  if (address->is(Object)) {
    auto found = state.objects.find(address->number);
    return found == state.objects.end() ? terms.fresh(Unknown, type) : found->second;
  }
  Term whole = loadLocal(address->operands[0], Type());
  if (address->is(Within))
    return terms.make({Unknown, 0, {whole, address}, {}, {}, type});
  return terms.select(whole, address->operands[1], type);
}

Term Memory::load(Term address, Type type) {
  Term value = terms.mapArms(address, [&](Term arm) {
    Term root = arm->root();
    if (root->is(Object))
      return loadLocal(arm, type);
    return terms.make(
        {root->is(Unknown) ? Unknown : Input, versions.lookup(arm), {arm}, {}, {}, type});
  });
  if (!type.isIntOrFloat())
    return value;
  Term zero = type.isInteger() ? terms.integer(0) : terms.real(0);
  return terms.mapArms(value, [&](Term arm) { return arm->is(Zero) ? zero : arm; });
}

void Memory::storeLocal(Term address, Term value, Term when) {
  for (; address->isPart(); address = address->operands[0]) {
    Term whole = address->operands[0];
    value = address->is(Within)
                ? terms.fresh(Unknown, Type())
                : terms.make({With, 0, {loadLocal(whole, Type()), address->operands[1], value}});
  }
  if (auto found = state.objects.find(address->number); found != state.objects.end())
    found->second = terms.choice(when, value, found->second);
}

void Memory::store(Term address, Term value, Type type) {
  for (Term arm : terms.armsOf(address)) {
    Term root = arm->root();
    if (root->is(Object))
      storeLocal(arm, value,
                 terms.mapArms(address, [&](Term at) { return terms.integer(at == arm); }));
    else if (root->is(Unknown) || root->is(Apply))
      forget(exposedObjects());
    if (!root->is(Object) && isa<PointerType>(type))
      ++versions[arm];
  }
}

void Memory::expose(Term address) {
  for (int64_t object : objectsAt(address))
    lives[object].isExposed = true;
}

SmallVector<int64_t> Memory::objectsAt(Term address) {
  SmallVector<int64_t> objects;
  for (Term arm : terms.armsOf(address))
    if (arm->root()->is(Object))
      objects.push_back(arm->root()->number);
  return objects;
}

SmallVector<int64_t> Memory::exposedObjects() const {
  SmallVector<int64_t> objects;
  for (auto [object, value] : state.objects)
    if (lives[object].isExposed)
      objects.push_back(object);
  return objects;
}

void Memory::forget(ArrayRef<int64_t> objects) {
  for (int64_t object : objects)
    if (auto found = state.objects.find(object); found != state.objects.end())
      found->second =
          terms.fresh(Unknown, valueType(lives[object].declaration->getResult(0).getType()));
}

State Memory::leave() { return std::exchange(state, {terms.integer(0), {}}); }

void Memory::merge(const State &other, Term when) {
  if (other.path == terms.integer(0))
    return;
  for (auto [object, value] : other.objects) {
    if (lives[object].hasEnded)
      continue;
    auto [entry, isNew] = state.objects.try_emplace(object, value);
    entry->second = isReachable() ? terms.choice(when, value, entry->second) : value;
  }
  state.path = terms.either(other.path, state.path);
}
