#pragma once
#include <cstdlib>
inline double tune(const char *N, double D) {
  const char *V = getenv(N);
  return V ? atof(V) : D;
}
inline const char *tunes(const char *N, const char *D) {
  const char *V = getenv(N);
  return V ? V : D;
}
#define TUNE(N, D)                                                             \
  ([] {                                                                        \
    static double V = tune(N, D);                                              \
    return V;                                                                  \
  }())
