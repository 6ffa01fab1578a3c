#pragma once

// Each takes GPU memory, adds to its result and returns at once.
void launchSum(const float *x, float *total, int n);
void launchHistogram(const int *keys, unsigned *counts, int n);
