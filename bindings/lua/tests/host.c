/* A host like skynet: many Lua states, which move between threads, and may run out of memory. */
#include <dlfcn.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 4 };

/* Each entity sees the next and the one before. */
static const char SERVICE[] =
    "local layersim = require 'layersim'\n"
    "local world = layersim.world(layersim.map(2000, 1), { threads = threads })\n"
    "for id = 1, 2000 do world:insert(id, id - 1, 0, 1, { range = 1 }) end\n"
    "function tick() world:update(); assert(#world:sets().sees.ids == 2 * 1999) end\n"
    "library = package.searchpath('layersim.core', package.cpath)\n";

static void check(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

static void run(lua_State *state, const char *code) {
  if (luaL_dostring(state, code)) check(0, lua_tostring(state, -1));
}

static lua_State *start(int has_own_threads) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  run(state, has_own_threads ? "threads = 2" : "");
  run(state, SERVICE);
  return state;
}

static void *serve(void *lasting) {
  for (int round = 0; round < 2; round++) {
    lua_State *passing = start(round);
    run(passing, "tick()");
    lua_close(passing);
    run(lasting, "tick()");
  }
  return NULL;
}

static void closing_a_state_disturbs_no_other(void) {
  lua_State *states[THREADS];
  pthread_t threads[THREADS];
  for (int n = 0; n < THREADS; n++) states[n] = start(n % 2);
  for (int round = 0; round < ROUNDS; round++) {
    for (int n = 0; n < THREADS; n++)
      check(!pthread_create(&threads[n], NULL, serve, states[(n + round) % THREADS]), "a thread");
    for (int n = 0; n < THREADS; n++) pthread_join(threads[n], NULL);
  }
  for (int n = 0; n < THREADS; n++) lua_close(states[n]);
}

static void *open_and_close(void *library) {
  lua_State *state = start(0);
  run(state, "tick()");
  lua_getglobal(state, "library");
  *(char **)library = strdup(lua_tostring(state, -1));
  lua_close(state);
  return NULL;
}

static void the_library_outlasts_the_last_state_as_its_threads_do(void) {
  char *library;
  pthread_t thread;
  check(!pthread_create(&thread, NULL, open_and_close, &library), "a thread");
  pthread_join(thread, NULL);
  check(dlopen(library, RTLD_NOW | RTLD_NOLOAD) != NULL, "the library stays loaded");
  free(library);
}

static lua_Alloc allocate;

static void *allocate_little(void *data, void *block, size_t old_size, size_t size) {
  return size > 16000 && size > old_size ? NULL : allocate(data, block, old_size, size);
}

static void a_result_too_large_for_memory_is_an_error(void) {
  void *data;
  lua_State *state = start(0);
  allocate = lua_getallocf(state, &data);
  lua_setallocf(state, allocate_little, data);
  run(state, "local ok, message = pcall(tick); assert(not ok and message:find('memory'))");
  lua_setallocf(state, allocate, data);
  run(state, "tick()");
  lua_close(state);
}

int main(void) {
  the_library_outlasts_the_last_state_as_its_threads_do();
  closing_a_state_disturbs_no_other();
  a_result_too_large_for_memory_is_an_error();
  puts("3 passed, 0 failed");
  return 0;
}
