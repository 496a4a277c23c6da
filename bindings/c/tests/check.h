// Checks that end the program at the first failure, in C and in C++.

#ifndef CHECK_H
#define CHECK_H

#include <layersim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_at(bool holds, const char *what, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, what, layersim_last_error());
  exit(1);
}

#define CHECK(condition) check_at((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == LAYERSIM_OK)
#define FAILS(call, status, words) \
  CHECK((call) == LAYERSIM_##status && strstr(layersim_last_error(), words) != NULL)

#endif
