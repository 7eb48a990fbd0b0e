// Library calls that fold into a few instructions, and loops that become calls.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STARTS_WITH(text, prefix) (memcmp(text, prefix, strlen(prefix)) == 0)

static void clear(char *buffer, size_t size) {
  for (size_t i = 0; i < size; i++)
    buffer[i] = 0;
}

static double magnitude(double x, double y) { return fabs(pow(x, 2) - pow(y, 2)); }

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  static const char requests[][16] = {"GET /a", "PUT /b7", "POST /form", "HEAD /9"};
  char reply[4][128];
  double sum = 0;
  for (int r = 0; r < rounds * 560000; r++) {
    const char *request = requests[r * 5 / 3 % 4];
    char *out = reply[r & 3];
    clear(out, sizeof *reply);
    if (STARTS_WITH(request, "GET ") || STARTS_WITH(request, "HEAD"))
      sprintf(out, "%s", "200 found");
    else
      strcpy(out, "405 not allowed");
    unsigned word;
    memcpy(&word, out, sizeof word);
    sum += magnitude(word & 63, r & 15) + (isdigit(request[6]) != 0) +
           (strchr(" /", request[4]) != NULL);
  }
  printf("%.0f %s\n", sum, reply[1]);
}
