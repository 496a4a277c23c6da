#include <inttypes.h>
#include <layersim.h>
#include <stdio.h>
#define TRY(call) if ((call) != LAYERSIM_OK) return fputs(layersim_last_error(), stderr), 1

int main(void) {
  layersim_map *map;
  layersim_world *world;
  layersim_changes changes;
  TRY(layersim_map_open(64, 64, &map));
  TRY(layersim_world_new(map, NULL, NULL, 0, &world));
  TRY(layersim_insert(world, 1, (layersim_pos){0, 0, 1}, &(layersim_setting){"range", 8}, 1));
  TRY(layersim_insert(world, 2, (layersim_pos){5, 0, 1}, NULL, 0));
  TRY(layersim_update(world));
  TRY(layersim_get_changes(world, &changes));
  for (size_t n = 0; n < changes.count; n++)
    for (size_t i = changes.entered.starts[n]; i < changes.entered.starts[n + 1]; i++)
      printf("%" PRIu64 " sees %" PRIu64 "\n", changes.watchers[n], changes.entered.ids[i]);
  return layersim_world_free(world) || layersim_map_free(map);
}
