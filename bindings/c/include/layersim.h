// layersim: who sees whom on a layered grid map.
//
// Errors. A call that fails changes nothing, and layersim_last_error() says why. A null is an
// error, except for an empty array and where a comment allows it. Text is UTF-8.
//
// Lifetimes. The library keeps no pointer that it is given. A handle lives until it is freed, and
// handles can be freed in any order. Each call that gives out another pointer says how long that
// lives. The use of one that is stale cannot be caught.
//
// Lists. A call with `buffer`, `capacity` and `count` writes as many elements as fit, and sets
// `count` to the number that there are. If that is more than `capacity`, call it again with more
// room. Text always ends in a 0, which `count` includes. Ids come in no particular order, but the
// same calls give the same order on every machine.
//
// Threads. Any thread can use any handle, and different worlds can be used at once. Calls that take
// a const world can overlap. Any other call needs the world to itself: in a clash, the later call
// fails with LAYERSIM_BAD_STATE. Calls on a map that stands alone wait for each other. Never free
// a handle while another thread uses it. After fork(), the child must make its own pools and worlds.

#ifndef LAYERSIM_H
#define LAYERSIM_H

// Generated from bindings/c/src by bindings/c/generate.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Added to a LAYERSIM_CELL_ with `|`, to make it block a channel or let one through.
#define LAYERSIM_BLOCKING(channel) (UINT32_C(0x100) << (channel))
#define LAYERSIM_PASSING(channel) (UINT32_C(0x10000) << (channel))

// What interest sets are made of. `layersim_map_add_channel` gives further channels.
#define LAYERSIM_CHANNEL_SIGHT 0

#define LAYERSIM_CHANNEL_PROJECTILE 1

#define LAYERSIM_CHANNEL_SOUND 2

// The built-in cells. Others are made with `|`, as in
// `LAYERSIM_CELL_WALL | LAYERSIM_PASSING(LAYERSIM_CHANNEL_SOUND)`.
#define LAYERSIM_CELL_VOID 0

#define LAYERSIM_CELL_FLOOR 1

#define LAYERSIM_CELL_WALL 2

#define LAYERSIM_CELL_WINDOW 3

#define LAYERSIM_CELL_WATER 4

#define LAYERSIM_CELL_BUSH 5

#define LAYERSIM_CELL_DOOR 6

#define LAYERSIM_CELL_CLOSED_DOOR 7

#define LAYERSIM_CELL_STAIRS_UP 8

#define LAYERSIM_CELL_STAIRS_DOWN 9

// The rules for a line between layers.
#define LAYERSIM_CROSS_LAYER_TOP_DOWN 0

#define LAYERSIM_CROSS_LAYER_ROOFED 1

#define LAYERSIM_CROSS_LAYER_ISOLATED 2

#define LAYERSIM_CROSS_LAYER_RAY 3

// A cell's four links.
#define LAYERSIM_NORTH 0

#define LAYERSIM_EAST 1

#define LAYERSIM_SOUTH 2

#define LAYERSIM_WEST 3

// Clears a pin.
#define LAYERSIM_PIN_NONE 0

// The target is in the watcher's set wherever it is.
#define LAYERSIM_PIN_ALWAYS 1

// It never is.
#define LAYERSIM_PIN_NEVER 2

// The watcher sees it as it would anyone, even if it is hidden or in another phase.
#define LAYERSIM_PIN_ALLOW 3

// How a call ended. Later versions may add failures, so compare with `LAYERSIM_OK`.
typedef enum {
  // It succeeded.
  LAYERSIM_OK = 0,
  // A null, or another value that the call does not take.
  LAYERSIM_BAD_ARGUMENT = 1,
  // No entity or client has the id.
  LAYERSIM_UNKNOWN_ID = 2,
  // An entity or a client has the id already.
  LAYERSIM_DUPLICATE_ID = 3,
  // It would pass one of the engine's limits.
  LAYERSIM_LIMIT = 4,
  // A map cannot be read.
  LAYERSIM_BAD_INPUT = 5,
  // A file cannot be written, or a thread cannot be started.
  LAYERSIM_SYSTEM = 6,
  // It does not suit the object as it is now, or another call is using the world.
  LAYERSIM_BAD_STATE = 7,
  // A bug in layersim. An object that it was changing can only be freed.
  LAYERSIM_INTERNAL = 8,
} layersim_status;

// A grid of cells in layers. It stands alone, or is that of a world.
typedef struct layersim_map layersim_map;

// Threads for updates and plans, which any number of worlds can share.
typedef struct layersim_pool layersim_pool;

// Entities on a map, and who sees whom.
typedef struct layersim_world layersim_world;

// A cell's place: x grows east and y south, from 0. Layers count up from 1.
typedef struct {
  int32_t x;
  int32_t y;
  int32_t layer;
} layersim_pos;

// A setting or an option, such as {"range", 16}. A flag is 0 or 1. They go by name so that later
// versions can add more, and those that a call leaves out have their defaults.
typedef struct {
  const char *name;
  uint64_t value;
} layersim_setting;

// What is in a cell now.
typedef struct {
  bool is_void;
  bool is_walkable;
  bool is_door;
  // Bit `n` is set if it blocks channel `n`.
  uint8_t blocks;
} layersim_cell_state;

// Whether a line is clear, and what stops it first.
typedef struct {
  bool is_clear;
  // Its layer is 0 if the line is clear, or if its ends are on isolated layers.
  layersim_pos blocked_at;
} layersim_line;

// Lists of ids, end to end. List `n` is from `ids[starts[n]]` up to `ids[starts[n + 1]]`.
typedef struct {
  const size_t *starts;
  const uint64_t *ids;
} layersim_lists;

// The enters and leaves of `count` watchers, each of whom has some. Handle leaves first: an id
// that was removed and inserted again is among both.
typedef struct {
  size_t count;
  const uint64_t *watchers;
  layersim_lists entered;
  layersim_lists left;
} layersim_changes;

// The sets of `count` watchers.
typedef struct {
  size_t count;
  const uint64_t *watchers;
  layersim_lists sees;
} layersim_sets;

// Sums over all watchers.
typedef struct {
  uint64_t pairs;
  uint64_t enters;
  uint64_t leaves;
} layersim_totals;

// The messages for `count` clients. Write a packet's leaves first.
typedef struct {
  size_t count;
  const uint64_t *clients;
  // What to report each packet by.
  const uint64_t *numbers;
  // The costs of each packet's messages, and its overhead.
  const uint32_t *bytes;
  layersim_lists leaves;
  // Those of the leaves that are removals.
  layersim_lists removed;
  layersim_lists enters;
  layersim_lists updates;
} layersim_packets;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". It lives for good.
const char *layersim_version(void);

// Why this thread's last failed call failed, or "". It lives until the thread's next failure.
const char *layersim_last_error(void);

// The name of each of an entity's settings, from index 0, and then null. It lives for good.
const char *layersim_setting_name(size_t index);

// A map that is void everywhere. Each side is from 1 to 16,384.
layersim_status layersim_map_new(int32_t width, int32_t height, layersim_map **out);

// A map with open ground on layer 1.
layersim_status layersim_map_open(int32_t width, int32_t height, layersim_map **out);

// Reads any map file that the `layersim` program does, meshes and saved maps too.
layersim_status layersim_map_load(const char *path, layersim_map **out);

// Builds the map in the text of a TOML map. Paths in it start from the current folder.
layersim_status layersim_map_parse(const char *toml, layersim_map **out);

// The map in the bytes of a saved map.
layersim_status layersim_map_from_bytes(const uint8_t *bytes, size_t count, layersim_map **out);

// The bytes of a saved map.
layersim_status layersim_map_to_bytes(const layersim_map *map,
                                      uint8_t *buffer,
                                      size_t capacity,
                                      size_t *count);

// Frees a map. Worlds that were made from it live on. Null, or a world's map, is ignored.
layersim_status layersim_map_free(layersim_map *map);

// What the map's file had that is probably a mistake, a line each. Not for a world's map.
layersim_status layersim_map_warnings(const layersim_map *map,
                                      char *buffer,
                                      size_t capacity,
                                      size_t *count);

// The cell of a place that the map's file names. Not for a world's map.
layersim_status layersim_map_place(const layersim_map *map, const char *name, layersim_pos *out);

// Gives the width as `x`, the height as `y`, and the highest layer that has had a cell.
layersim_status layersim_map_size(const layersim_map *map, layersim_pos *out);

// Sets the rectangle whose north-west corner is `at` to a `LAYERSIM_CELL_`. Not for a world's map.
layersim_status layersim_map_fill(layersim_map *map,
                                  layersim_pos at,
                                  int32_t width,
                                  int32_t height,
                                  uint32_t cell);

// Changes the rules that are named: "diagonal" (a flag, for routes), and the heights "storey" and
// "eye". Not for a world's map.
layersim_status layersim_map_set_rules(layersim_map *map,
                                       const layersim_setting *options,
                                       size_t count);

// Gives a channel a `LAYERSIM_CROSS_LAYER_` rule. Not for a world's map.
layersim_status layersim_map_set_cross_layer(layersim_map *map, uint32_t channel, uint32_t rule);

// Names a further channel, which walls and closed doors block. Not for a world's map.
layersim_status layersim_map_add_channel(layersim_map *map, const char *name, uint32_t *out);

// The number of the channel that has this name.
layersim_status layersim_map_channel(const layersim_map *map, const char *name, uint32_t *out);

// Replaces one cell with a `LAYERSIM_CELL_`.
layersim_status layersim_map_set_cell(layersim_map *map, layersim_pos at, uint32_t cell);

// Opens or closes a door.
layersim_status layersim_map_set_door(layersim_map *map, layersim_pos at, bool open);

// Links two neighbours on different layers.
layersim_status layersim_map_add_ramp(layersim_map *map,
                                      layersim_pos from,
                                      layersim_pos to,
                                      bool one_way);

// Joins any two cells by one step.
layersim_status layersim_map_add_portal(layersim_map *map,
                                        layersim_pos from,
                                        layersim_pos to,
                                        bool one_way);

// Overwrites one link with the layer on which the step lands, or with 0 to block it.
layersim_status layersim_map_set_link(layersim_map *map,
                                      layersim_pos at,
                                      uint32_t direction,
                                      int32_t layer);

// Replaces a cell's heights, for the ray rule: "floor", "raise", "depth" and "height".
layersim_status layersim_map_set_heights(layersim_map *map,
                                         layersim_pos at,
                                         const layersim_setting *options,
                                         size_t count);

// What is in a cell now. Past the map's edges it is void.
layersim_status layersim_map_cell(const layersim_map *map,
                                  layersim_pos at,
                                  layersim_cell_state *out);

// Follows the straight line between the centres of two cells.
layersim_status layersim_map_line(const layersim_map *map,
                                  layersim_pos from,
                                  layersim_pos to,
                                  uint32_t channel,
                                  layersim_line *out);

// The cells, on every layer, that can be seen from `from`.
layersim_status layersim_map_visible_cells(const layersim_map *map,
                                           layersim_pos from,
                                           int32_t range,
                                           layersim_pos *buffer,
                                           size_t capacity,
                                           size_t *count);

// Starts this many threads, or one for each core if that is 0.
layersim_status layersim_pool_new(int32_t threads, layersim_pool **out);

// Frees a pool. Its threads end once its worlds are freed too. Null is ignored.
layersim_status layersim_pool_free(layersim_pool *pool);

// A world with no entities, on a copy of `map`. A null `pool` is the process's default, with a
// thread for each core.
//
// The options are "cache_budget" in bytes, "pair_limit", and the flag "shared". Shared worlds
// that are made from one map use the same view masks, as a dungeon's instances should.
layersim_status layersim_world_new(const layersim_map *map,
                                   const layersim_pool *pool,
                                   const layersim_setting *options,
                                   size_t count,
                                   layersim_world **out);

// Frees a world, and ends its recording. Null is ignored.
layersim_status layersim_world_free(layersim_world *world);

// The world's own map, to edit and to ask, or null for a null world. It lives as long as the
// world, and a call on it counts as a call on the world.
layersim_map *layersim_world_map(layersim_world *world);

// Adds an entity under an id of your choice. Without a "range" it sees nothing, but can be seen.
layersim_status layersim_insert(layersim_world *world,
                                uint64_t id,
                                layersim_pos at,
                                const layersim_setting *settings,
                                size_t count);

// Replaces all of an entity's settings. Those that are left out are off.
layersim_status layersim_set(layersim_world *world,
                             uint64_t id,
                             const layersim_setting *settings,
                             size_t count);

// An entity's settings that are not off. Their names live for good.
layersim_status layersim_settings(const layersim_world *world,
                                  uint64_t id,
                                  layersim_setting *buffer,
                                  size_t capacity,
                                  size_t *count);

// Makes a `LAYERSIM_PIN_` exception for one watcher and one target.
layersim_status layersim_pin(layersim_world *world,
                             uint64_t watcher,
                             uint64_t target,
                             uint32_t pin);

// Removes an entity. Its id is free at once.
layersim_status layersim_remove(layersim_world *world, uint64_t id);

// The number of living entities.
layersim_status layersim_count(const layersim_world *world, size_t *out);

// Where an entity stands, moves since the last update included.
layersim_status layersim_position(const layersim_world *world, uint64_t id, layersim_pos *out);

// Puts an entity in a cell, however far away that is.
layersim_status layersim_move(layersim_world *world, uint64_t id, layersim_pos to);

// Moves `count` entities, or none if any move is refused. It is fastest when `ids` are those of
// the call before.
layersim_status layersim_move_many(layersim_world *world,
                                   const uint64_t *ids,
                                   const layersim_pos *to,
                                   size_t count);

// Puts the map's north-west corner at the point (`x`, `y`). Until then it is at 0, a cell is 1
// wide, and y grows south.
layersim_status layersim_set_transform(layersim_world *world,
                                       double x,
                                       double y,
                                       double cell_size,
                                       bool y_north);

// The walkable cell at or beside a point whose layer is known, as for a spawn.
layersim_status layersim_locate(const layersim_world *world,
                                double x,
                                double y,
                                int32_t layer,
                                layersim_pos *out);

// The walkable cell under a point, on a map from a mesh or a heightmap.
layersim_status layersim_locate_3d(const layersim_world *world,
                                   double x,
                                   double y,
                                   double z,
                                   layersim_pos *out);

// Walks `count` entities towards their points, up and down ramps, or none if any is refused.
// `points` has an x and a y for each.
layersim_status layersim_move_to_points(layersim_world *world,
                                        const uint64_t *ids,
                                        const double *points,
                                        size_t count);

// As `layersim_locate_3d` and `layersim_move_many`. `points` has an x, a y and a z for each.
layersim_status layersim_move_to_points_3d(layersim_world *world,
                                           const uint64_t *ids,
                                           const double *points,
                                           size_t count);

// Every cell of a shortest route, both ends included, and its length. If there is no route,
// both `count` and `length` are 0.
layersim_status layersim_route(layersim_world *world,
                               layersim_pos from,
                               layersim_pos to,
                               layersim_pos *buffer,
                               size_t capacity,
                               size_t *count,
                               double *length);

// Takes up all changes, and works out every set. Until then, results are those of the last
// update. It fails only with `LAYERSIM_LIMIT`, and then the changes stay pending.
layersim_status layersim_update(layersim_world *world);

// All enters and leaves. The arrays live until the next update, or until the world is freed.
layersim_status layersim_get_changes(layersim_world *world, layersim_changes *out);

// Calls `each` with all enters and leaves, a few watchers at a time, on this thread. In a large
// world this is the fastest way to read them.
//
// A batch lives until `each` returns. `each` may make the calls that take a const world, and must
// not throw or jump out.
layersim_status layersim_each_changes(const layersim_world *world,
                                      void (*each)(const layersim_changes *batch, void *context),
                                      void *context);

// Every watcher's set. The arrays live until the next update, or until the world is freed.
layersim_status layersim_get_sets(layersim_world *world, layersim_sets *out);

// How many pairs, enters and leaves there are.
layersim_status layersim_get_totals(const layersim_world *world, layersim_totals *out);

// One entity's set.
layersim_status layersim_sees(const layersim_world *world,
                              uint64_t id,
                              uint64_t *buffer,
                              size_t capacity,
                              size_t *count);

// Who entered one entity's set.
layersim_status layersim_entered(const layersim_world *world,
                                 uint64_t id,
                                 uint64_t *buffer,
                                 size_t capacity,
                                 size_t *count);

// Who left one entity's set.
layersim_status layersim_left(const layersim_world *world,
                              uint64_t id,
                              uint64_t *buffer,
                              size_t capacity,
                              size_t *count);

// Who has an entity in their set, and so must be told what it does.
layersim_status layersim_watchers(const layersim_world *world,
                                  uint64_t id,
                                  uint64_t *buffer,
                                  size_t capacity,
                                  size_t *count);

// The entities that were new in the last update.
layersim_status layersim_inserted(const layersim_world *world,
                                  uint64_t *buffer,
                                  size_t capacity,
                                  size_t *count);

// The entities that the last update removed. Any other leave is of one that lives on.
layersim_status layersim_removed(const layersim_world *world,
                                 uint64_t *buffer,
                                 size_t capacity,
                                 size_t *count);

// The entities that the last update moved.
layersim_status layersim_moved(const layersim_world *world,
                               uint64_t *buffer,
                               size_t capacity,
                               size_t *count);

// The entities within `radius` of `center` that have a clear line to it, in ascending order.
// Policies play no part.
layersim_status layersim_within(const layersim_world *world,
                                layersim_pos center,
                                int32_t radius,
                                uint32_t channel,
                                uint64_t *buffer,
                                size_t capacity,
                                size_t *count);

// Whether `target` is in the set of `watcher`, and the reason in words.
layersim_status layersim_why(const layersim_world *world,
                             uint64_t watcher,
                             uint64_t target,
                             bool *sees,
                             char *buffer,
                             size_t capacity,
                             size_t *count);

// Gives the world its planner, for messages of these sizes in bytes. From then on, each update
// marks those who moved.
//
// The options are "packet", a packet's overhead; and "far_distance" with "far_every", which send
// the changes of those that far away on at most one plan in that many.
layersim_status layersim_start_planner(layersim_world *world,
                                       int32_t enter,
                                       int32_t update,
                                       int32_t leave,
                                       const layersim_setting *options,
                                       size_t count);

// Adds a client that is told the set of the entity `id`, in at most `budget` bytes a plan. If its
// packets can be lost it is `reported`, and each needs a `layersim_report`.
layersim_status layersim_add_client(layersim_world *world,
                                    uint64_t id,
                                    int32_t budget,
                                    bool reported);

// Forgets a client, and all that it was sent and is owed.
layersim_status layersim_remove_client(layersim_world *world, uint64_t id);

// Changes a client's budget. 0 pauses it.
layersim_status layersim_set_budget(layersim_world *world, uint64_t id, int32_t budget);

// Gives an entity its own costs for an enter and an update.
layersim_status layersim_set_costs(layersim_world *world,
                                   uint64_t id,
                                   int32_t enter,
                                   int32_t update);

// Says that these entities have changed, so the clients that have them are owed an update.
layersim_status layersim_mark(layersim_world *world, const uint64_t *ids, size_t count);

// Works out the packets, which count as sent. The arrays live until the next plan, or until the
// world is freed.
layersim_status layersim_plan(layersim_world *world, layersim_packets *out);

// Reports, once, whether a packet reached its client. What was lost is owed again.
layersim_status layersim_report(layersim_world *world,
                                uint64_t client,
                                uint64_t packet,
                                bool delivered);

// The clients that are sent nothing, because a packet has had no report for 1,024 plans.
layersim_status layersim_unanswered(layersim_world *world,
                                    uint64_t *buffer,
                                    size_t capacity,
                                    size_t *count);

// Starts a recording that `layersim view` and the other commands read. `tick_rate` is the ticks
// in a second.
//
// The options are the flags "compact", to leave the sets out, and "lossless", to wait for a slow
// disk and drop no tick; "keyframe_every" in ticks; and "backlog" in bytes.
layersim_status layersim_start_recording(layersim_world *world,
                                         const char *path,
                                         double tick_rate,
                                         const layersim_setting *options,
                                         size_t count);

// Records the last update under a tick number that rises. Call it before the next change.
layersim_status layersim_record(layersim_world *world, uint64_t tick);

// Waits for the disk, ends the file, and gives its size.
layersim_status layersim_finish_recording(layersim_world *world, uint64_t *bytes);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LAYERSIM_H */
