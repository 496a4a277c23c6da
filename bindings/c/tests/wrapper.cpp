// What layersim.hpp adds: ownership, exceptions and ranges.

#include <algorithm>
#include <array>
#include <layersim.hpp>

#include "check.h"

using namespace layersim;

template <class Call>
static layersim_status status_of(Call call) {
  try {
    call();
  } catch (const Error &error) {
    return error.status();
  }
  return LAYERSIM_OK;
}

int main() try {
  // The map and the pool go before the world does.
  World world(Map::open(300, 1), Pool(1), {{"shared", 1}});
  world.insert(0, {0, 0, 1}, std::vector<Setting>{{"range", 255}});
  for (int x = 1; x < 300; x++) world.insert(static_cast<Id>(x), {x, 0, 1});
  world.update();
  CHECK(world.sees(0).size() == 255 && world.watchers(7) == std::vector<Id>{0});
  CHECK(world.route({0, 0, 1}, {299, 0, 1}).size() == 300);
  auto sets = world.sets();
  CHECK(std::count_if(sets.begin(), sets.end(), [](const Set &set) { return set.sees.size() == 255; }) == 1);

  check(layersim_start_planner(world.get(), 10, 10, 10, nullptr, 0));
  check(layersim_add_client(world.get(), 0, 20, false));
  auto packets = world.plan();
  CHECK(packets.size() == 1 && (*packets.begin()).enters.size() == 2);

  world.move_many({1, 299}, std::array<Pos, 2>{{{299, 0, 1}, {1, 0, 1}}});
  world.pin(0, 2, LAYERSIM_PIN_NEVER);
  world.set(3, {{"hidden", 1}});
  world.remove(4);
  world.update();
  size_t leaves = 0;
  world.each_change([&](const Change &change) { leaves += change.left.size(); });
  CHECK(leaves == 4 && world.moved().size() == 2 && world.removed() == std::vector<Id>{4});
  CHECK(world.why(0, 299).sees && world.why(0, 3).text.find("hidden") != std::string::npos);

  CHECK(status_of([&] { world.each_change([&](Change) { world.update(); }); }) == LAYERSIM_BAD_STATE);
  CHECK(status_of([&] { world.move_many({1, 2}, {{0, 0, 1}}); }) == LAYERSIM_BAD_ARGUMENT);
  CHECK(status_of([&] { world.remove(4); }) == LAYERSIM_UNKNOWN_ID);
  CHECK(status_of([] { Map::load("absent.toml"); }) == LAYERSIM_BAD_INPUT);
  CHECK(status_of([] { Map::parse("size = "); }) == LAYERSIM_BAD_INPUT);
  CHECK(status_of([] { Map::from_bytes({1, 2}); }) == LAYERSIM_BAD_INPUT);
  CHECK(status_of([] { Map::empty(0, 1); }) == LAYERSIM_BAD_ARGUMENT);
  World heir = std::move(world);
  heir.update();
  CHECK(status_of([&] { world.update(); }) == LAYERSIM_BAD_ARGUMENT);
} catch (const Error &error) {
  check_at(false, error.what(), __FILE__, __LINE__);
}
