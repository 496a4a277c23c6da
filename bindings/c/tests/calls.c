// What the cases leave out, and misuse. It takes the path of a map made from a mesh, and writes
// calls.lsr in the current folder.

#include <math.h>
#include <pthread.h>

#include "check.h"

#define AT(x, y) ((layersim_pos){x, y, 1})
#define UP(x, y) ((layersim_pos){x, y, 2})
#define WITH(...) \
  (layersim_setting[]){__VA_ARGS__}, sizeof((layersim_setting[]){__VA_ARGS__}) / sizeof(layersim_setting)

static bool same(layersim_pos a, layersim_pos b) {
  return a.x == b.x && a.y == b.y && a.layer == b.layer;
}

static bool stands(const layersim_world *world, uint64_t id, layersim_pos at) {
  layersim_pos found;
  OK(layersim_position(world, id, &found));
  return same(found, at);
}

static bool is_clear(const layersim_map *map, layersim_pos from, layersim_pos to, uint32_t channel) {
  layersim_line line;
  OK(layersim_map_line(map, from, to, channel, &line));
  return line.is_clear;
}

// 1 and 2 see each other across open ground.
static layersim_world *pair(void) {
  layersim_map *map;
  layersim_world *world;
  OK(layersim_map_open(16, 16, &map));
  OK(layersim_world_new(map, NULL, NULL, 0, &world));
  OK(layersim_map_free(map));
  OK(layersim_insert(world, 1, AT(0, 0), WITH({"range", 8})));
  OK(layersim_insert(world, 2, AT(4, 0), WITH({"range", 8})));
  OK(layersim_update(world));
  return world;
}

static void cells_and_channels(void) {
  static const layersim_cell_state states[] = {
      [LAYERSIM_CELL_VOID] = {true, false, false, 0},
      [LAYERSIM_CELL_FLOOR] = {false, true, false, 0},
      [LAYERSIM_CELL_WALL] = {false, false, false, 7},
      [LAYERSIM_CELL_WINDOW] = {false, false, false, 1 << LAYERSIM_CHANNEL_PROJECTILE},
      [LAYERSIM_CELL_WATER] = {false, false, false, 0},
      [LAYERSIM_CELL_BUSH] = {false, true, false, 1 << LAYERSIM_CHANNEL_SIGHT},
      [LAYERSIM_CELL_DOOR] = {false, true, true, 0},
      [LAYERSIM_CELL_CLOSED_DOOR] = {false, false, true, 7},
  };
  layersim_map *map;
  OK(layersim_map_open(9, 1, &map));
  for (uint32_t cell = 0; cell < sizeof states / sizeof *states; cell++) {
    layersim_cell_state state;
    OK(layersim_map_set_cell(map, AT(4, 0), cell));
    OK(layersim_map_cell(map, AT(4, 0), &state));
    CHECK(memcmp(&state, &states[cell], sizeof state) == 0);
  }

  uint32_t smell, found;
  OK(layersim_map_add_channel(map, "smell", &smell));
  OK(layersim_map_channel(map, "smell", &found));
  CHECK(smell == 3 && found == 3);
  OK(layersim_map_set_cell(map, AT(4, 0), LAYERSIM_CELL_WATER | LAYERSIM_BLOCKING(smell)));
  CHECK(!is_clear(map, AT(0, 0), AT(8, 0), smell) && is_clear(map, AT(0, 0), AT(8, 0), 0));
  OK(layersim_map_set_cell(map, AT(4, 0), LAYERSIM_CELL_WALL | LAYERSIM_PASSING(smell)));
  CHECK(is_clear(map, AT(0, 0), AT(8, 0), smell));
  layersim_line line;
  size_t count;
  OK(layersim_map_line(map, AT(0, 0), AT(8, 0), LAYERSIM_CHANNEL_SIGHT, &line));
  OK(layersim_map_visible_cells(map, AT(0, 0), 8, NULL, 0, &count));
  CHECK(!line.is_clear && same(line.blocked_at, AT(4, 0)) && count == 5);

  OK(layersim_map_set_cross_layer(map, LAYERSIM_CHANNEL_SIGHT, LAYERSIM_CROSS_LAYER_RAY));
  OK(layersim_map_set_heights(map, AT(4, 0), WITH({"height", 10})));
  CHECK(is_clear(map, AT(0, 0), AT(8, 0), LAYERSIM_CHANNEL_SIGHT));
  OK(layersim_map_set_rules(map, WITH({"eye", 5})));
  CHECK(!is_clear(map, AT(0, 0), AT(8, 0), LAYERSIM_CHANNEL_SIGHT));
  OK(layersim_map_free(map));
}

static size_t cells_on_route(layersim_world *world, layersim_pos from, layersim_pos to) {
  layersim_pos cells[16];
  size_t count;
  double length;
  OK(layersim_route(world, from, to, cells, 16, &count, &length));
  CHECK(count == 0 || (same(cells[count - 1], to) && length == (double)count - 1));
  return count;
}

static void a_built_map_is_saved_routed_and_walked(void) {
  layersim_map *map, *copy;
  OK(layersim_map_new(8, 1, &map));
  OK(layersim_map_fill(map, AT(0, 0), 4, 1, LAYERSIM_CELL_FLOOR));
  OK(layersim_map_fill(map, UP(4, 0), 4, 1, LAYERSIM_CELL_FLOOR));
  OK(layersim_map_add_ramp(map, AT(3, 0), UP(4, 0), true));
  uint8_t bytes[4096];
  size_t count;
  layersim_pos size;
  OK(layersim_map_to_bytes(map, bytes, sizeof bytes, &count));
  FAILS(layersim_map_from_bytes(bytes, count - 1, &copy), BAD_INPUT, "cut short");
  OK(layersim_map_from_bytes(bytes, count, &copy));
  OK(layersim_map_size(copy, &size));
  CHECK(same(size, UP(8, 1)));

  layersim_world *world;
  OK(layersim_world_new(copy, NULL, NULL, 0, &world));
  CHECK(cells_on_route(world, AT(0, 0), UP(7, 0)) == 8);
  CHECK(cells_on_route(world, UP(7, 0), AT(0, 0)) == 0);

  layersim_pos at;
  OK(layersim_set_transform(world, 100, 50, 2, true));
  OK(layersim_locate(world, 103, 49, 1, &at));
  CHECK(same(at, AT(1, 0)));
  OK(layersim_insert(world, 7, at, NULL, 0));
  OK(layersim_move_to_points(world, (uint64_t[]){7}, (double[]){111, 49}, 1));
  CHECK(stands(world, 7, UP(5, 0)));

  layersim_map *own = layersim_world_map(world);
  OK(layersim_map_add_portal(own, UP(7, 0), AT(1, 0), false));
  CHECK(cells_on_route(world, UP(7, 0), AT(0, 0)) == 3);
  OK(layersim_map_set_link(own, AT(1, 0), LAYERSIM_WEST, 0));
  CHECK(cells_on_route(world, UP(7, 0), AT(0, 0)) == 0);
  OK(layersim_map_set_cell(own, AT(0, 0), LAYERSIM_CELL_STAIRS_UP));
  OK(layersim_map_set_cell(own, UP(0, 0), LAYERSIM_CELL_STAIRS_DOWN));
  CHECK(cells_on_route(world, UP(0, 0), AT(0, 0)) == 2);
  OK(layersim_map_free(map) || layersim_map_free(copy) || layersim_world_free(world));
}

static void files_give_places_warnings_and_points(const char *mesh) {
  layersim_map *map;
  layersim_pos at;
  char text[512];
  size_t count;
  OK(layersim_map_parse("[map]\nsize = [4, 4]\nplaces = { well = [2, 3] }", &map));
  OK(layersim_map_place(map, "well", &at));
  CHECK(same(at, AT(2, 3)));
  FAILS(layersim_map_place(map, "wel", &at), BAD_ARGUMENT, "did you mean `well`?");
  OK(layersim_map_free(map));
  OK(layersim_map_parse("[[map.layers]]\nrows = '''\n  ..\n  ..\n'''", &map));
  OK(layersim_map_warnings(map, text, sizeof text, &count));
  CHECK(count > 1 && count == strlen(text) + 1);
  OK(layersim_map_free(map));

  layersim_world *world;
  OK(layersim_map_load(mesh, &map));
  OK(layersim_world_new(map, NULL, NULL, 0, &world));
  OK(layersim_locate_3d(world, 1, 0, 1, &at));
  OK(layersim_insert(world, 1, AT(0, 0), NULL, 0));
  OK(layersim_move_to_points_3d(world, (uint64_t[]){1}, (double[]){1, 0, 1}, 1));
  CHECK(!same(at, AT(0, 0)) && stands(world, 1, at));
  OK(layersim_map_free(map) || layersim_world_free(world));
}

static void results_stand_until_the_next_update(void) {
  layersim_world *world = pair();
  layersim_changes first, again;
  layersim_totals totals;
  uint64_t ids[4];
  size_t count;
  OK(layersim_get_changes(world, &first));
  OK(layersim_inserted(world, ids, 1, &count));
  CHECK(count == 2);
  OK(layersim_within(world, AT(5, 0), 2, LAYERSIM_CHANNEL_SOUND, ids, 4, &count));
  CHECK(count == 1 && ids[0] == 2);
  OK(layersim_remove(world, 2));
  OK(layersim_move_many(world, (uint64_t[]){1}, &AT(1, 1), 1));
  OK(layersim_get_changes(world, &again));
  CHECK(again.entered.ids == first.entered.ids && first.count == 2 && first.entered.starts[2] == 2);

  bool sees = false;
  char cut[4];
  OK(layersim_why(world, 1, 2, &sees, cut, sizeof cut, &count));
  CHECK(sees && strlen(cut) == 3 && count > 4);

  OK(layersim_update(world));
  OK(layersim_get_totals(world, &totals));
  CHECK(totals.pairs == 0 && totals.enters == 0 && totals.leaves == 1);
  OK(layersim_removed(world, ids, 4, &count) || layersim_moved(world, ids + 1, 3, &count));
  CHECK(ids[0] == 2 && ids[1] == 1);

  layersim_setting settings[4];
  OK(layersim_set(world, 1, WITH({"sees_phases", UINT64_MAX}, {"cap", 0})));
  OK(layersim_settings(world, 1, settings, 4, &count));
  CHECK(count == 2 && strcmp(settings[0].name, "cap") == 0 && settings[1].value == UINT64_MAX);
  OK(layersim_world_free(world));
}

static void sends_are_planned_and_ticks_recorded(void) {
  layersim_world *world = pair();
  layersim_packets packets;
  FAILS(layersim_plan(world, &packets), BAD_STATE, "no planner");
  OK(layersim_start_planner(world, 30, 10, 4, WITH({"packet", 5})));
  FAILS(layersim_add_client(world, 1, 34, true), BAD_ARGUMENT, "never fit");
  OK(layersim_add_client(world, 1, 100, true));
  OK(layersim_plan(world, &packets));
  OK(layersim_report(world, 1, packets.numbers[0], false));
  OK(layersim_set_costs(world, 2, 50, 20));
  OK(layersim_plan(world, &packets));
  CHECK(packets.count == 1 && packets.clients[0] == 1 && packets.bytes[0] == 55);
  CHECK(packets.enters.starts[1] == 1 && packets.enters.ids[0] == 2);
  OK(layersim_report(world, 1, packets.numbers[0], true));
  FAILS(layersim_mark(world, (uint64_t[]){2, 9}, 2), UNKNOWN_ID, "9");
  OK(layersim_plan(world, &packets));
  CHECK(packets.count == 0);
  OK(layersim_mark(world, (uint64_t[]){2}, 1) || layersim_plan(world, &packets));
  CHECK(packets.bytes[0] == 25 && packets.updates.ids[0] == 2);
  size_t count;
  OK(layersim_unanswered(world, NULL, 0, &count));
  CHECK(count == 0);

  uint64_t bytes;
  FAILS(layersim_record(world, 0), BAD_STATE, "not being recorded");
  FAILS(layersim_start_recording(world, "no/such/folder.lsr", 20, NULL, 0), SYSTEM, "cannot write");
  FAILS(layersim_start_recording(world, "calls.lsr", NAN, NULL, 0), BAD_ARGUMENT, "tick rate");
  OK(layersim_start_recording(world, "calls.lsr", 20, WITH({"lossless", 1})));
  OK(layersim_record(world, 5) || layersim_remove(world, 2));
  FAILS(layersim_record(world, 6), BAD_STATE, "right after its update");
  OK(layersim_update(world) || layersim_record(world, 6) || layersim_finish_recording(world, &bytes));
  CHECK(bytes > 0);

  OK(layersim_set_budget(world, 1, 0) || layersim_plan(world, &packets));
  CHECK(packets.count == 0);
  OK(layersim_set_budget(world, 1, 100) || layersim_plan(world, &packets));
  CHECK(packets.leaves.ids[0] == 2 && packets.removed.starts[1] == 1);
  OK(layersim_remove_client(world, 1));
  FAILS(layersim_remove_client(world, 1), UNKNOWN_ID, "no client");
  OK(layersim_world_free(world));
}

enum { CROWD = 100 };

static void count_batch(const layersim_changes *batch, void *context) {
  size_t *batches_and_enters = context;
  batches_and_enters[0]++;
  batches_and_enters[1] += batch->entered.starts[batch->count];
}

static void *run_instance(void *map) {
  layersim_world *world;
  size_t counts[2] = {0, 0};
  CHECK(strcmp(layersim_last_error(), "") == 0);
  OK(layersim_world_new(map, NULL, WITH({"shared", 1}, {"cache_budget", 1 << 20}), &world));
  for (int n = 0; n < CROWD; n++)
    OK(layersim_insert(world, (uint64_t)n, AT(n % 10, n / 10), WITH({"range", 16})));
  OK(layersim_update(world) || layersim_each_changes(world, count_batch, counts));
  CHECK(counts[0] > 1 && counts[1] == CROWD * (CROWD - 1));
  OK(layersim_map_set_cell(layersim_world_map(world), AT(5, 5), LAYERSIM_CELL_WALL));
  OK(layersim_update(world) || layersim_world_free(world));
  return NULL;
}

static void instances_run_on_their_own_threads(void) {
  layersim_map *map;
  pthread_t threads[4];
  OK(layersim_map_open(10, 10, &map));
  for (int n = 0; n < 4; n++) CHECK(pthread_create(&threads[n], NULL, run_instance, map) == 0);
  for (int n = 0; n < 4; n++) CHECK(pthread_join(threads[n], NULL) == 0);

  // A later instance starts from the map as it is then.
  layersim_world *world;
  OK(layersim_map_set_cell(map, AT(1, 0), LAYERSIM_CELL_WALL));
  OK(layersim_world_new(map, NULL, WITH({"shared", 1}, {"pair_limit", 1}), &world));
  CHECK(!is_clear(layersim_world_map(world), AT(0, 0), AT(2, 0), LAYERSIM_CHANNEL_SIGHT));
  for (uint64_t id = 0; id < 2; id++) OK(layersim_insert(world, id, AT(5, 5), WITH({"range", 1})));
  FAILS(layersim_update(world), LIMIT, "limit of 1 pairs");
  OK(layersim_map_free(map) || layersim_world_free(world));
}

static void meddle(const layersim_changes *batch, void *world) {
  CHECK(batch->count == 2 && stands(world, 1, AT(0, 0)));
  FAILS(layersim_update(world), BAD_STATE, "another call");
  FAILS(layersim_map_set_door(layersim_world_map(world), AT(0, 0), true), BAD_STATE, "another call");
  FAILS(layersim_world_free(world), BAD_STATE, "another call");
}

static void misuse_is_refused_and_changes_nothing(void) {
  layersim_world *world = pair(), *other = world;
  layersim_map *own = layersim_world_map(world), *map = own;
  uint64_t ids[] = {1, 2};
  size_t count;
  FAILS(layersim_update(NULL), BAD_ARGUMENT, "`world` is null");
  FAILS(layersim_map_set_door(layersim_world_map(NULL), AT(0, 0), true), BAD_ARGUMENT, "`map` is null");
  FAILS(layersim_map_open(4, 4, NULL), BAD_ARGUMENT, "`out` is null");
  FAILS(layersim_map_load(NULL, &map), BAD_ARGUMENT, "`path` is null");
  FAILS(layersim_world_new(NULL, NULL, NULL, 0, &other), BAD_ARGUMENT, "`map` is null");
  CHECK(map == NULL && other == NULL);
  FAILS(layersim_get_changes(world, NULL), BAD_ARGUMENT, "`out` is null");
  FAILS(layersim_each_changes(world, NULL, NULL), BAD_ARGUMENT, "`each` is null");
  FAILS(layersim_sees(world, 1, NULL, 1, &count), BAD_ARGUMENT, "`buffer` is null");
  FAILS(layersim_sees(world, 1, ids, 2, NULL), BAD_ARGUMENT, "`count` is null");
  FAILS(layersim_move_many(world, ids, NULL, 2), BAD_ARGUMENT, "`to` is null");
  FAILS(layersim_move_many(world, ids, &AT(0, 0), SIZE_MAX), BAD_ARGUMENT, "cannot have");
  FAILS(layersim_set(world, 1, WITH({NULL, 1})), BAD_ARGUMENT, "`name` is null");
  OK(layersim_map_free(NULL) || layersim_world_free(NULL) || layersim_pool_free(NULL));
  OK(layersim_map_free(own) || layersim_move_many(world, NULL, NULL, 0));

  FAILS(layersim_map_load("absent.toml", &map), BAD_INPUT, "absent.toml");
  FAILS(layersim_map_parse("\xff", &map), BAD_ARGUMENT, "not UTF-8");
  FAILS(layersim_map_open(-1, 4, &map), BAD_ARGUMENT, "-1");
  FAILS(layersim_pool_new(-1, &(layersim_pool *){NULL}), BAD_ARGUMENT, "-1");
  FAILS(layersim_map_fill(own, AT(0, 0), 1, 1, LAYERSIM_CELL_WALL), BAD_STATE, "made from");
  FAILS(layersim_map_set_cell(own, AT(0, 0), 99), BAD_ARGUMENT, "no cell");
  FAILS(layersim_map_set_cell(own, AT(0, 0), LAYERSIM_BLOCKING(7)), BAD_ARGUMENT, "no channel");
  FAILS(layersim_map_set_link(own, AT(0, 0), 4, 0), BAD_ARGUMENT, "no direction");
  FAILS(layersim_map_set_heights(own, AT(0, 0), WITH({"hight", 1})), BAD_ARGUMENT, "`height`?");
  FAILS(layersim_pin(world, 1, 2, 4), BAD_ARGUMENT, "no pin");
  FAILS(layersim_insert(world, 1, AT(0, 0), NULL, 0), DUPLICATE_ID, "id 1");
  FAILS(layersim_insert(world, 3, AT(0, 0), WITH({"rnage", 1})), BAD_ARGUMENT, "`range`?");
  FAILS(layersim_insert(world, 3, AT(0, 0), WITH({"range", 256})), BAD_ARGUMENT, "256");
  FAILS(layersim_sees(world, 3, ids, 2, &count), UNKNOWN_ID, "id 3");
  FAILS(layersim_move(world, 1, AT(65536, 0)), BAD_ARGUMENT, "off the map");
  FAILS(layersim_move_many(world, ids, (layersim_pos[]){{1, 1, 1}, {16, 0, 1}}, 2), BAD_ARGUMENT, "off");
  FAILS(layersim_move_to_points(world, ids, (double[]){1, 1, NAN, 0}, 2), BAD_ARGUMENT, "finite");
  FAILS(layersim_move_to_points_3d(world, ids, (double[]){1, 0, 1}, 1), BAD_STATE, "mesh");
  FAILS(layersim_set_transform(world, 0, 0, 0, false), BAD_ARGUMENT, "cell size");
  OK(layersim_each_changes(world, meddle, world) || layersim_count(world, &count));
  CHECK(count == 2 && stands(world, 1, AT(0, 0)));
  OK(layersim_update(world) || layersim_world_free(world));
}

int main(int count, char **words) {
  CHECK(count == 2 && strcmp(layersim_version(), PACKAGE_VERSION) == 0);
  cells_and_channels();
  a_built_map_is_saved_routed_and_walked();
  files_give_places_warnings_and_points(words[1]);
  results_stand_until_the_next_update();
  sends_are_planned_and_ticks_recorded();
  instances_run_on_their_own_threads();
  misuse_is_refused_and_changes_nothing();
  return 0;
}
