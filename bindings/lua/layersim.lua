--- Who sees whom on layered grid maps.
---
--- A cell is three arguments: x and y from 0, and a layer from 1. A call that is refused raises a
--- string, and changes nothing. Results are plain tables that no later call touches, unless one is
--- passed back as `into`, to be filled again without garbage.

---@type table<string, any>
local core = require "layersim.core"

--- Its callers return its results at once, so level 2 is their caller.
---@param ok boolean
---@param ... any
---@return any ...
local function checked(ok, ...)
  if not ok then
    error(..., 2)
  end
  return ...
end

---@param class table
---@param ok boolean
---@param handle any
---@param ... any
---@return any ...
local function wrapped(class, ok, handle, ...)
  if not ok then
    error(handle, 2)
  end
  return setmetatable({ handle = handle }, class), ...
end

---@alias layersim.Cell "void"|"floor"|"wall"|"window"|"water"|"bush"|"door"|"stairs-up"|"stairs-down"
---@alias layersim.Channel "sight"|"projectile"|"sound"|string

--- An entity's range and policies. `false` turns one off.
---@class (exact) layersim.Settings
---@field range? integer
---@field keep_range? integer|false
---@field lookahead? integer|false
---@field hidden? boolean
---@field always_visible? boolean
---@field xray? boolean
---@field linger? integer|false
---@field team? integer|false
---@field cap? integer|false
---@field prominence? number|false
---@field size? integer|false
---@field phases? integer|false A bit for each; the lowest is the default.
---@field sees_phases? integer|false
---@field priority? integer|false
---@field party? integer|false

--- Lists end to end. List `n` runs from `ids[starts[n]]` to `ids[starts[n + 1] - 1]`.
---@class layersim.Lists
---@field starts integer[]
---@field ids integer[]

---@class layersim.Changes
---@field watchers integer[] Those who have an enter or a leave.
---@field entered layersim.Lists A list for each watcher.
---@field left layersim.Lists A list for each watcher.

---@class layersim.Sets
---@field watchers integer[]
---@field sees layersim.Lists A list for each watcher.

--- Each field has an entry for each packet.
---@class layersim.Packets
---@field clients integer[]
---@field numbers integer[] What `delivered` and `lost` take.
---@field bytes integer[]
---@field leaves layersim.Lists
---@field removed layersim.Lists Those of the leaves that are removals.
---@field enters layersim.Lists
---@field updates layersim.Lists

---@class (exact) layersim.Heights
---@field floor? integer
---@field raise? integer
---@field depth? integer
---@field height? integer

---@class (exact) layersim.WorldOptions
---@field threads? integer Threads of its own. By default, all worlds share one for each core.
---@field cache_budget? integer The most bytes of view masks.
---@field pair_limit? integer The most entries in all sets together.

--- The bytes of each message.
---@class (exact) layersim.PlannerOptions
---@field enter integer
---@field update integer
---@field leave integer
---@field packet? integer A packet's overhead.
---@field far_distance? integer Changes this far away are sent on at most one plan in `far_every`.
---@field far_every? integer

---@class (exact) layersim.RecordingOptions
---@field name? string
---@field tick_rate? number
---@field compact? boolean Leaves the sets out, for a reader to derive.
---@field lossless? boolean Waits for a slow disk, and drops no tick.

--- What a map and a world both do.
---@class layersim.Terrain
---@field package handle userdata
local Terrain = {}

---@return integer width, integer height, integer top_layer
function Terrain:size()
  return checked(core.size(self.handle))
end

---@param x integer
---@param y integer
---@param layer integer
---@return boolean
function Terrain:is_walkable(x, y, layer)
  return checked(core.is_walkable(self.handle, x, y, layer))
end

--- Whether the straight line between two cells is clear, and if not, the nearest blocker.
---@param x integer
---@param y integer
---@param layer integer
---@param to_x integer
---@param to_y integer
---@param to_layer integer
---@param channel? layersim.Channel
---@return boolean clear, integer? x, integer? y, integer? layer
function Terrain:line(x, y, layer, to_x, to_y, to_layer, channel)
  return checked(core.line(self.handle, x, y, layer, to_x, to_y, to_layer, channel))
end

---@param x integer
---@param y integer
---@param layer integer
---@param cell layersim.Cell
function Terrain:set_cell(x, y, layer, cell)
  return checked(core.set_cell(self.handle, x, y, layer, cell))
end

---@param x integer
---@param y integer
---@param layer integer
---@param open boolean
function Terrain:set_door(x, y, layer, open)
  return checked(core.set_door(self.handle, x, y, layer, open))
end

--- Links two neighbours on different layers.
---@param x integer
---@param y integer
---@param layer integer
---@param to_x integer
---@param to_y integer
---@param to_layer integer
---@param one_way? boolean
function Terrain:add_ramp(x, y, layer, to_x, to_y, to_layer, one_way)
  return checked(core.add_ramp(self.handle, x, y, layer, to_x, to_y, to_layer, one_way))
end

--- Joins any two cells by one step.
---@param x integer
---@param y integer
---@param layer integer
---@param to_x integer
---@param to_y integer
---@param to_layer integer
---@param one_way? boolean
function Terrain:add_portal(x, y, layer, to_x, to_y, to_layer, one_way)
  return checked(core.add_portal(self.handle, x, y, layer, to_x, to_y, to_layer, one_way))
end

--- Gives the layer on which one step lands, or 0 to block it.
---@param x integer
---@param y integer
---@param layer integer
---@param direction "north"|"east"|"south"|"west"
---@param to_layer integer
function Terrain:set_link(x, y, layer, direction, to_layer)
  return checked(core.set_link(self.handle, x, y, layer, direction, to_layer))
end

--- Replaces a cell's heights, for the "ray" rule. Those left out take their defaults.
---@param x integer
---@param y integer
---@param layer integer
---@param heights layersim.Heights
function Terrain:set_heights(x, y, layer, heights)
  return checked(core.set_heights(self.handle, x, y, layer, heights))
end

--- The bytes of a saved map, without the places.
---@return string
function Terrain:to_bytes()
  return checked(core.to_bytes(self.handle))
end

---@class layersim.SharedMap
---@field package handle userdata
local SharedMap = { __name = "layersim.SharedMap" }

---@class layersim.Map: layersim.Terrain
local Map = setmetatable({ __name = "layersim.Map" }, { __index = Terrain })
Map.__index = Map

--- Sets every cell of the rectangle that has this north-west corner.
---@param x integer
---@param y integer
---@param layer integer
---@param width integer
---@param height integer
---@param cell layersim.Cell
function Map:fill(x, y, layer, width, height, cell)
  return checked(core.fill(self.handle, x, y, layer, width, height, cell))
end

--- Lets routes step diagonally, or not.
---@param allowed boolean
function Map:set_diagonal(allowed)
  return checked(core.set_diagonal(self.handle, allowed))
end

--- Chooses the rule for a channel's lines between layers.
---@param rule "top-down"|"roofed"|"isolated"|"ray"
---@param channel? layersim.Channel
function Map:set_cross_layer(rule, channel)
  return checked(core.set_cross_layer(self.handle, rule, channel))
end

--- The cell that stands for a place that the map's file names.
---@param name string
---@return integer x, integer y, integer layer
function Map:place(name)
  return checked(core.place(self.handle, name))
end

--- The map as it is now, whose cells and view masks are shared by every world made from that.
---@return layersim.SharedMap
function Map:share()
  return wrapped(SharedMap, core.share(self.handle))
end

--- Entities on a map. Changes take effect at the next `update`.
---@class layersim.World: layersim.Terrain
---@field private spare? layersim.Changes
local World = setmetatable({ __name = "layersim.World" }, { __index = Terrain })
World.__index = World

--- Frees it, and ends its recording. The collector does too, but does not know its size.
function World:close()
  return checked(core.close(self.handle))
end
World.__close = World.close

---@param id integer
---@param x integer
---@param y integer
---@param layer integer
---@param settings? layersim.Settings The range is 16 unless it is given.
function World:insert(id, x, y, layer, settings)
  return checked(core.insert(self.handle, id, x, y, layer, settings))
end

--- Changes the settings that are given.
---@param id integer
---@param settings layersim.Settings
function World:set(id, settings)
  return checked(core.set(self.handle, id, settings))
end

---@param id integer
---@return layersim.Settings
function World:settings(id)
  return checked(core.settings(self.handle, id))
end

--- Makes an exception for one pair. `nil` takes it back.
---@param watcher integer
---@param target integer
---@param pin? "always"|"never"|"allow"
function World:pin(watcher, target, pin)
  return checked(core.pin(self.handle, watcher, target, pin))
end

---@param id integer
function World:remove(id)
  return checked(core.remove(self.handle, id))
end

---@param id integer
---@return boolean
function World:contains(id)
  return checked(core.contains(self.handle, id))
end

--- The number of entities.
---@return integer
function World:count()
  return checked(core.count(self.handle))
end

---@param id integer
---@return integer x, integer y, integer layer
function World:position(id)
  return checked(core.position(self.handle, id))
end

---@param id integer
---@param x integer
---@param y integer
---@param layer integer
function World:move(id, x, y, layer)
  return checked(core.move(self.handle, id, x, y, layer))
end

---@param ids integer[]
---@param cells integer[] x, y and layer for each, end to end.
function World:move_many(ids, cells)
  return checked(core.move_many(self.handle, ids, cells))
end

--- Lays points in two dimensions over the map, whose north-west corner is at x, y.
---@param x number
---@param y number
---@param cell_size number
---@param y_north? boolean
function World:set_transform(x, y, cell_size, y_north)
  return checked(core.set_transform(self.handle, x, y, cell_size, y_north))
end

--- The walkable cell for a point on a known layer.
---@param x number
---@param y number
---@param layer integer
---@return integer x, integer y, integer layer
function World:locate(x, y, layer)
  return checked(core.locate(self.handle, x, y, layer))
end

--- The walkable cell under a point, on a map from a mesh or a heightmap.
---@param x number
---@param y number
---@param z number
---@return integer x, integer y, integer layer
function World:locate_3d(x, y, z)
  return checked(core.locate_3d(self.handle, x, y, z))
end

--- Walks each entity towards its point, up and down ramps.
---@param ids integer[]
---@param points number[] x and y for each, end to end.
function World:move_to_points(ids, points)
  return checked(core.move_to_points(self.handle, ids, points))
end

--- Puts each entity on the floor under its point.
---@param ids integer[]
---@param points number[] x, y and z for each, end to end.
function World:move_to_points_3d(ids, points)
  return checked(core.move_to_points_3d(self.handle, ids, points))
end

--- Takes up all changes, and works out every set.
function World:update()
  return checked(core.update(self.handle))
end

--- Every enter and leave of the last update. Send the leaves first: a reused id can be among both.
---@param into? layersim.Changes
---@return layersim.Changes
function World:changes(into)
  return checked(core.changes(self.handle, into))
end

--- Calls back for every enter and leave of the last update, with each watcher's leaves first.
--- The callbacks may yield, and may change or update the world.
---@param on_enter fun(watcher: integer, target: integer)
---@param on_leave fun(watcher: integer, target: integer)
function World:each_change(on_enter, on_leave)
  local changes = self:changes(self.spare)
  -- A callback may come back here.
  self.spare = nil
  local watchers = changes.watchers
  local entered, enter_starts = changes.entered.ids, changes.entered.starts
  local left, leave_starts = changes.left.ids, changes.left.starts
  for n = 1, #watchers do
    local watcher = watchers[n]
    for at = leave_starts[n], leave_starts[n + 1] - 1 do
      on_leave(watcher, left[at])
    end
    for at = enter_starts[n], enter_starts[n + 1] - 1 do
      on_enter(watcher, entered[at])
    end
  end
  self.spare = changes
end

--- Every watcher's set.
---@param into? layersim.Sets
---@return layersim.Sets
function World:sets(into)
  return checked(core.sets(self.handle, into))
end

--- One entity's set.
---@param id integer
---@param into? integer[]
---@return integer[]
function World:sees(id, into)
  return checked(core.sees(self.handle, id, into))
end

--- Who entered one entity's set.
---@param id integer
---@param into? integer[]
---@return integer[]
function World:entered(id, into)
  return checked(core.entered(self.handle, id, into))
end

--- Who left one entity's set.
---@param id integer
---@param into? integer[]
---@return integer[]
function World:left(id, into)
  return checked(core.left(self.handle, id, into))
end

--- Who has this entity in their set.
---@param id integer
---@param into? integer[]
---@return integer[]
function World:watchers(id, into)
  return checked(core.watchers(self.handle, id, into))
end

--- Whom the last update added.
---@param into? integer[]
---@return integer[]
function World:inserted(into)
  return checked(core.inserted(self.handle, into))
end

--- Whom the last update took out.
---@param into? integer[]
---@return integer[]
function World:removed(into)
  return checked(core.removed(self.handle, into))
end

--- Whom the last update found on another cell.
---@param into? integer[]
---@return integer[]
function World:moved(into)
  return checked(core.moved(self.handle, into))
end

---@return integer pairs, integer enters, integer leaves
function World:totals()
  return checked(core.totals(self.handle))
end

--- Whether one entity is in another's set, and why.
---@param watcher integer
---@param target integer
---@return boolean sees, string reason
function World:why(watcher, target)
  return checked(core.why(self.handle, watcher, target))
end

--- Who is within `radius` of a cell, with a clear line from it.
---@param x integer
---@param y integer
---@param layer integer
---@param radius integer
---@param channel? layersim.Channel
---@return integer[]
function World:within(x, y, layer, radius, channel)
  return checked(core.within(self.handle, x, y, layer, radius, channel))
end

--- A shortest route, as x, y and layer for each cell with both ends, or `nil` if there is none.
---@param x integer
---@param y integer
---@param layer integer
---@param to_x integer
---@param to_y integer
---@param to_layer integer
---@return integer[]? cells, number? length
function World:route(x, y, layer, to_x, to_y, to_layer)
  return checked(core.route(self.handle, x, y, layer, to_x, to_y, to_layer))
end

--- Readies `plan`.
---@param options layersim.PlannerOptions
function World:start_planner(options)
  return checked(core.start_planner(self.handle, options))
end

--- Plans packets of at most `budget` bytes for this entity's set.
---@param id integer
---@param budget integer
---@param delivery? "reliable"|"reported"
function World:add_client(id, budget, delivery)
  return checked(core.add_client(self.handle, id, budget, delivery))
end

---@param id integer
function World:remove_client(id)
  return checked(core.remove_client(self.handle, id))
end

---@param id integer
---@param budget integer 0 pauses the client.
function World:set_budget(id, budget)
  return checked(core.set_budget(self.handle, id, budget))
end

--- Gives an entity's messages sizes of their own.
---@param id integer
---@param enter integer
---@param update integer
function World:set_costs(id, enter, update)
  return checked(core.set_costs(self.handle, id, enter, update))
end

--- Says that an entity has changed, so its watchers are owed an update. A move needs none.
---@param id integer
function World:mark(id)
  return checked(core.mark(self.handle, id))
end

--- Reports that a "reported" client has taken in a packet.
---@param client integer
---@param packet integer
function World:delivered(client, packet)
  return checked(core.delivered(self.handle, client, packet))
end

--- Reports that it never will, so the messages are owed again.
---@param client integer
---@param packet integer
function World:lost(client, packet)
  return checked(core.lost(self.handle, client, packet))
end

--- The clients that are sent nothing until an old packet of theirs is reported.
---@return integer[]
function World:unanswered()
  return checked(core.unanswered(self.handle))
end

--- Fills each client's next packet with the most urgent of what it is owed.
---@param into? layersim.Packets
---@return layersim.Packets
function World:plan(into)
  return checked(core.plan(self.handle, into))
end

--- Begins a recording, which `record` adds to.
---@param path string
---@param options? layersim.RecordingOptions
function World:start_recording(path, options)
  return checked(core.start_recording(self.handle, path, options))
end

--- Records the last update, before any further change. Tick numbers must rise.
---@param tick integer
function World:record(tick)
  return checked(core.record(self.handle, tick))
end

---@return integer bytes The file's size.
function World:finish_recording()
  return checked(core.finish_recording(self.handle))
end

local layersim = {}

---@type string
layersim.version = core.version

---@param width integer
---@param height integer
---@param cell? layersim.Cell What is all over layer 1: "floor" by default.
---@return layersim.Map
function layersim.map(width, height, cell)
  return wrapped(Map, core.new_map(width, height, cell))
end

--- Reads any map file, mesh or saved map, or the map of a scenario.
---@param path string
---@return layersim.Map map, string? warnings
function layersim.load_map(path)
  return wrapped(Map, core.load_map(path))
end

--- Builds the map of a TOML map or scenario. Paths in it start from the current folder.
---@param text string
---@return layersim.Map map, string? warnings
function layersim.map_from_toml(text)
  return wrapped(Map, core.map_from_toml(text))
end

--- Reads the bytes of a saved map.
---@param bytes string
---@return layersim.Map
function layersim.map_from_bytes(bytes)
  return wrapped(Map, core.map_from_bytes(bytes))
end

--- A world on a copy of a map, or on an instance of a shared one.
---@param map layersim.Map|layersim.SharedMap
---@param options? layersim.WorldOptions
---@return layersim.World
function layersim.world(map, options)
  return wrapped(World, core.new_world(type(map) == "table" and map.handle, options))
end

return layersim
