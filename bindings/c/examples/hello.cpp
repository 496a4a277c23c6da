#include <iostream>
#include <layersim.hpp>
int main() try {
  auto map = layersim::Map::open(64, 64);
  map.fill({3, 0, 1}, 1, 4, LAYERSIM_CELL_WALL);
  layersim::World world(map);
  world.insert(1, {0, 0, 1}, {{"range", 16}, {"team", 1}});
  world.insert(2, {6, 0, 1});
  for (int y : {12, 0}) {
    world.move(2, {6, y, 1});
    world.update();
    for (auto [watcher, entered, left] : world.changes()) {
      for (auto id : left) std::cout << watcher << " loses " << id << '\n';
      for (auto id : entered) std::cout << watcher << " sees " << id << '\n';
    }
  }
  std::cout << world.why(1, 2).text << '\n';
} catch (const layersim::Error &error) {
  return std::cerr << error.what() << '\n', 1;
}
