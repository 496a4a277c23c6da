// Plays what `fixtures city` wrote to the current folder. It prints the milliseconds a tick and the
// sum, as `fixtures time` does. With the argument `whole`, it reads all changes in one piece.

#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <time.h>

#include "../tests/check.h"

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static uint64_t sum_of(layersim_lists lists, size_t n) {
  uint64_t sum = 0;
  for (size_t i = lists.starts[n]; i < lists.starts[n + 1]; i++) sum += lists.ids[i];
  return sum;
}

static void add(const layersim_changes *changes, void *context) {
  uint64_t sum = 0;
  for (size_t n = 0; n < changes->count; n++)
    sum += sum_of(changes->entered, n) + sum_of(changes->left, n);
  *(uint64_t *)context += sum;
}

int main(int count, char **words) {
  bool whole = count > 1 && strcmp(words[1], "whole") == 0;
  uint32_t header[4];
  FILE *file = fopen("city.moves", "rb");
  CHECK(file != NULL && fread(header, sizeof header, 1, file) == 1);
  size_t entities = header[0], ticks = header[1], untimed = header[2];
  uint64_t *ids = calloc(entities, sizeof *ids);
  layersim_pos *cells = calloc(entities * ticks, sizeof *cells);
  if (ids == NULL || cells == NULL) abort();
  for (size_t n = 0; n < entities * ticks; n++) {
    uint16_t cell[3];
    CHECK(fread(cell, sizeof cell, 1, file) == 1);
    cells[n] = (layersim_pos){cell[0], cell[1], cell[2]};
  }
  fclose(file);

  layersim_map *map;
  layersim_pool *pool;
  layersim_world *world;
  OK(layersim_map_load("city.lsm", &map) || layersim_pool_new(1, &pool));
  OK(layersim_world_new(map, pool, NULL, 0, &world));
  for (size_t n = 0; n < entities; n++) {
    ids[n] = n + 1;
    OK(layersim_insert(world, ids[n], cells[n], &(layersim_setting){"range", header[3]}, 1));
  }
  uint64_t sum = 0;
  double start = 0;
  for (size_t tick = 0; tick < ticks; tick++) {
    if (tick == untimed) sum = 0, start = now_ms();
    OK(layersim_move_many(world, ids, cells + tick * entities, entities) || layersim_update(world));
    if (whole) {
      layersim_changes changes;
      OK(layersim_get_changes(world, &changes));
      add(&changes, &sum);
    } else {
      OK(layersim_each_changes(world, add, &sum));
    }
  }
  printf("%.3f %" PRIu64 "\n", (now_ms() - start) / (double)(ticks - untimed), sum);
  OK(layersim_world_free(world) || layersim_pool_free(pool) || layersim_map_free(map));
  free(ids);
  free(cells);
  return 0;
}
