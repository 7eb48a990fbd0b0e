/* Sensor readings are scaled by a calibration that lasts for a while. */
#include "kernel.h"

struct calibration { int lifetime; float zero, span, full_scale; };
static struct calibration calibrations[N];
static int16_t readings[N];
static float values[N];

NOINLINE void convert(float *out, const int16_t *raw, int n,
                      const struct calibration *next) {
  struct calibration now = *next++;
  for (int i = 0; i < n; i++) {
    out[i] = (raw[i] - now.zero) * (now.full_scale / now.span);
    if (--now.lifetime == 0)
      now = *next++;
  }
}

static void make_input(void) {
  for (int i = 0; i < N; i++) {
    readings[i] = 100 + below(4000);
    calibrations[i] =
        (struct calibration){1 + below(1000), below(100), 3900 + below(200), 5000};
  }
}

static uint64_t work(unsigned round) {
  convert(values, readings, N, calibrations);
  return values[round * 97 % N];
}
