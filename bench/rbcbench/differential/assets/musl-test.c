// Calls the parts of a C library that take the most stack, each in a thread whose
// stack is small, but enough for stock's build.
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int formatsNumbers(void) {
  char text[64];
  snprintf(text, sizeof text, "%d %.3f %Lg %s", -7, 2.5, 1e300L, "end");
  return strcmp(text, "-7 2.500 1e+300 end") == 0;
}

static int parsesNumbers(void) {
  int whole;
  return strtod("0.1e1", 0) == 1 && sscanf("42", "%d", &whole) == 1 && whole == 42;
}

static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }

static int sorts(void) {
  int *values = calloc(1000, sizeof *values), sorted = 1;
  for (int i = 0; i < 1000; ++i)
    values[i] = i * 7 % 1000;
  qsort(values, 1000, sizeof *values, compare);
  for (int i = 0; i < 1000; ++i)
    sorted &= values[i] == i;
  free(values);
  return sorted;
}

static int matches(void) {
  regex_t pattern;
  return regcomp(&pattern, "^(a|bc)+d$", REG_EXTENDED) == 0 &&
         regexec(&pattern, "abcad", 0, 0, 0) == 0 && strstr("haystack", "stack");
}

static int computes(void) {
  return pow(2, 10) == 1024 && fabs(sin(1e22) + 0.8522008497671888) < 1e-15 &&
         fma(0.1, 10, -1) != 0 && rint(2.5) == 2;
}

static int tellsTime(void) {
  char text[32];
  strftime(text, sizeof text, "%F %T", gmtime(&(time_t){1000000000}));
  return strcmp(text, "2001-09-09 01:46:40") == 0;
}

static void *call(void *test) { return ((int (*)(void))test)() ? test : 0; }

static int passes(const char *name, int (*test)(void)) {
  pthread_attr_t attributes;
  pthread_t thread;
  void *result = 0;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 10 << 10);
  pthread_attr_setguardsize(&attributes, 64 << 10);
  if (pthread_create(&thread, &attributes, call, test) == 0)
    pthread_join(thread, &result);
  printf("%s: %s\n", result ? "PASS" : "FAIL", name);
  fflush(stdout);
  return result != 0;
}

#define PASSES(test) passes(#test, test)

int main(void) {
  return !(PASSES(formatsNumbers) & PASSES(parsesNumbers) & PASSES(sorts) &
           PASSES(matches) & PASSES(computes) & PASSES(tellsTime));
}
