local layersim = require "layersim"

local world = layersim.world(layersim.map(64, 64))
local function on_enter(watcher, target) print(watcher .. " sees " .. target) end
local function on_leave(watcher, target) print(watcher .. " loses " .. target) end

local aoi = {} -- The service's commands, for a dispatcher such as skynet's to call by name.
function aoi.add(id, x, y, range) world:insert(id, x, y, 1, { range = range }) end
function aoi.move(id, x, y) world:move(id, x, y, 1) end
function aoi.remove(id) world:remove(id) end
function aoi.tick()
  world:update()
  world:each_change(on_enter, on_leave)
end

aoi.add(1, 0, 0, 16)
aoi.add(2, 6, 0, 0)
aoi.tick() --> 1 sees 2
aoi.move(2, 40, 0)
aoi.tick() --> 1 loses 2
