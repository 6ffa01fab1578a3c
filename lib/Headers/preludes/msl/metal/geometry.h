// The geometric functions.

namespace metal {

template <class X, class Y, class V = __vector_of<X, Y>> __element_of<V> dot(X x, Y y) {
  V a = x, b = y;
  __element_of<V> sum = a[0] * b[0];
  for (int i = 1; i < __width<V>; ++i)
    sum += a[i] * b[i];
  return sum;
}

template <class X, class V = __vector_of<X>> enable_if_t<__width<V> == 3, V> cross(X a, __vector_of<X> b) {
  return V(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

template <class X> __element_of<X> length_squared(X x) { return dot(x, x); }
template <class X> __element_of<X> length(X x) { return sqrt(dot(x, x)); }
template <class X, class Y> __element_of<X, Y> distance_squared(X x, Y y) { return length_squared(x - y); }
template <class X, class Y> __element_of<X, Y> distance(X x, Y y) { return length(x - y); }
template <class X> __vector_of<X> normalize(X x) { return x / length(x); }

template <class X> __vector_of<X> faceforward(X normal, __vector_of<X> incident, __vector_of<X> reference) {
  return dot(reference, incident) < 0 ? +normal : -normal;
}

template <class X> __vector_of<X> reflect(X incident, __vector_of<X> normal) {
  return incident - 2 * dot(normal, incident) * normal;
}

template <class X> __vector_of<X> refract(X incident, __vector_of<X> normal, __element_of<X> eta) {
  __element_of<X> cosine = dot(normal, incident);
  __element_of<X> k = 1 - eta * eta * (1 - cosine * cosine);
  if (k < 0)
    return __vector_of<X>(0);
  return eta * incident - (eta * cosine + sqrt(k)) * normal;
}

__MSL_VARIANTS(using metal::distance, metal::length, metal::normalize;)

}
