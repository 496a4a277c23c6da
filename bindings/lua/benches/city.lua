-- A `city` tick from Lua: move everyone, update, and add up the ids of all enters and leaves.
--
-- Usage: city.lua FOLDER, which the example `fixtures` of bindings/common writes and also plays in
-- Rust. It prints the mean milliseconds of processor time a tick, and the sum.
local layersim = require "layersim"

local file = assert(io.open(arg[1] .. "/city.moves", "rb"))

--- Reads little-endian numbers of `size` bytes.
---@param count integer
---@param size integer
---@param into integer[]
---@return integer[]
local function read(count, size, into)
  local bytes = file:read(count * size)
  for n = 1, count do
    local number = 0
    for at = n * size, (n - 1) * size + 1, -1 do
      number = number * 256 + bytes:byte(at)
    end
    into[n] = number
  end
  return into
end

---@param ids integer[]
---@return integer
local function sum(ids)
  local total = 0
  for n = 1, #ids do
    total = total + ids[n]
  end
  return total
end

local header = read(4, 4, {})
local entities, ticks, untimed, range = header[1], header[2], header[3], header[4]
local world = layersim.world(layersim.load_map(arg[1] .. "/city.lsm"), { threads = 1 })
local ids, cells, seconds, total = {}, {}, 0.0, 0
local changes ---@type layersim.Changes?
for tick = 1, ticks do
  read(entities * 3, 2, cells)
  for id = #ids + 1, entities do
    ids[id] = id
    world:insert(id, cells[id * 3 - 2], cells[id * 3 - 1], cells[id * 3], { range = range })
  end
  local start = os.clock()
  world:move_many(ids, cells)
  world:update()
  changes = world:changes(changes)
  local own = sum(changes.entered.ids) + sum(changes.left.ids)
  if tick > untimed then
    seconds, total = seconds + os.clock() - start, total + own
  end
end
print(("%.3f %.0f"):format(seconds * 1e3 / (ticks - untimed), total))
