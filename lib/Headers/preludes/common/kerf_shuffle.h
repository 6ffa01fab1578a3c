// CUDA's libraries shuffle values of any type, those that the hardware cannot a word at a time.

#pragma once

template <class Value> constexpr bool __kerf_shuffles = __is_arithmetic(Value) && sizeof(Value) >= sizeof(int);

template <class Value> __device__ Value __shuffle_words(unsigned mask, Value value, int lane, int width = 32) {
  constexpr int count = (sizeof(Value) + 3) / 4;
  unsigned words[count] = {};
  memcpy(words, &value, sizeof(Value));
  for (int i = 0; i < count; ++i)
    words[i] = __shfl_sync(mask, words[i], lane, width);
  memcpy(&value, words, sizeof(Value));
  return value;
}
