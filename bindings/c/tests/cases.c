// Plays what `fixtures cases` prints, from standard input, and checks each way to read the sets.

#include "check.h"

enum { MOST = 1024 };

static layersim_world *world;
static char line[16 * MOST];
static unsigned long line_number;

static const char *word(void) { return strtok(NULL, " \n"); }

static uint64_t number(void) {
  const char *digits = word();
  CHECK(digits != NULL);
  return strtoull(digits, NULL, 10);
}

static layersim_pos position(void) {
  int32_t x = (int32_t)number(), y = (int32_t)number(), layer = (int32_t)number();
  return (layersim_pos){x, y, layer};
}

static size_t read_settings(layersim_setting *settings) {
  size_t count = 0;
  while ((settings[count].name = word()) != NULL) settings[count++].value = number();
  return count;
}

static int ascending(const void *a, const void *b) {
  uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
  return (first > second) - (first < second);
}

typedef struct {
  size_t count;
  uint64_t ids[MOST];
} List;

static void expect(List *found, const List *wanted) {
  CHECK(found->count <= MOST);
  qsort(found->ids, found->count, sizeof(uint64_t), ascending);
  if (found->count != wanted->count || memcmp(found->ids, wanted->ids, 8 * found->count) != 0) {
    fprintf(stderr, "line %lu of the cases has other ids\n", line_number);
    exit(1);
  }
}

static void find(uint64_t id, const uint64_t *watchers, size_t count, layersim_lists lists, List *to) {
  for (size_t n = 0; n < count; n++)
    for (size_t i = lists.starts[n]; i < lists.starts[n + 1] && watchers[n] == id; i++)
      to->ids[to->count++] = lists.ids[i];
}

typedef struct {
  uint64_t id;
  bool wants_enters;
  List found;
} Search;

static void search_changes(const layersim_changes *changes, void *context) {
  Search *search = context;
  layersim_lists lists = search->wants_enters ? changes->entered : changes->left;
  find(search->id, changes->watchers, changes->count, lists, &search->found);
}

static void check_list(const char *name) {
  uint64_t id = number();
  List wanted = {0}, found = {0};
  for (const char *digits = word(); digits != NULL; digits = word())
    wanted.ids[wanted.count++] = strtoull(digits, NULL, 10);

  if (strcmp(name, "watchers") == 0) {
    OK(layersim_watchers(world, id, found.ids, MOST, &found.count));
  } else if (strcmp(name, "sees") == 0) {
    layersim_sets sets;
    OK(layersim_get_sets(world, &sets));
    find(id, sets.watchers, sets.count, sets.sees, &found);
    expect(&found, &wanted);
    OK(layersim_sees(world, id, found.ids, MOST, &found.count));
  } else {
    Search whole = {.id = id, .wants_enters = strcmp(name, "entered") == 0}, batched = whole;
    CHECK(whole.wants_enters || strcmp(name, "left") == 0);
    layersim_changes changes;
    OK(layersim_get_changes(world, &changes));
    search_changes(&changes, &whole);
    expect(&whole.found, &wanted);
    OK(layersim_each_changes(world, search_changes, &batched));
    expect(&batched.found, &wanted);
    OK((whole.wants_enters ? layersim_entered : layersim_left)(world, id, found.ids, MOST, &found.count));
  }
  expect(&found, &wanted);
}

static uint32_t pin(const char *name) {
  if (strcmp(name, "always") == 0) return LAYERSIM_PIN_ALWAYS;
  if (strcmp(name, "never") == 0) return LAYERSIM_PIN_NEVER;
  return strcmp(name, "allow") == 0 ? LAYERSIM_PIN_ALLOW : LAYERSIM_PIN_NONE;
}

int main(void) {
  int cases = 0, lists = 0;
  layersim_setting settings[64];
  layersim_pool *pool;
  OK(layersim_pool_new(2, &pool));
  while (line_number++, fgets(line, sizeof line, stdin) != NULL) {
    const char *call = strtok(line, " \n");
    if (strcmp(call, "case") == 0) {
      layersim_map *map;
      OK(layersim_map_load(strtok(NULL, "\n"), &map));
      OK(layersim_world_free(world));
      layersim_setting shared = {"shared", (uint64_t)cases++ % 2};
      OK(layersim_world_new(map, pool, &shared, 1, &world));
      OK(layersim_map_free(map));
    } else if (strcmp(call, "door") == 0) {
      layersim_pos at = position();
      OK(layersim_map_set_door(layersim_world_map(world), at, number() == 1));
    } else if (strcmp(call, "remove") == 0) {
      OK(layersim_remove(world, number()));
    } else if (strcmp(call, "insert") == 0) {
      uint64_t id = number();
      layersim_pos at = position();
      OK(layersim_insert(world, id, at, settings, read_settings(settings)));
    } else if (strcmp(call, "set") == 0) {
      uint64_t id = number();
      OK(layersim_set(world, id, settings, read_settings(settings)));
    } else if (strcmp(call, "move") == 0) {
      uint64_t id = number();
      OK(layersim_move(world, id, position()));
    } else if (strcmp(call, "pin") == 0) {
      uint64_t watcher = number(), target = number();
      OK(layersim_pin(world, watcher, target, pin(word())));
    } else if (strcmp(call, "update") == 0) {
      OK(layersim_update(world));
    } else {
      check_list(call);
      lists++;
    }
  }
  OK(layersim_pool_free(pool));
  OK(layersim_world_free(world));
  CHECK(lists > 0);
  printf("%d cases, %d lists\n", cases, lists);
  return 0;
}
