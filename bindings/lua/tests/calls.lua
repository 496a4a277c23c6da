-- What the shared cases leave out, and misuse. Usage: calls.lua FOLDER_OF_SCENARIOS
local layersim = require "layersim"

local tests = {}

local function same(expected, ...)
  local words = {}
  for n = 1, select("#", ...) do
    local value = select(n, ...)
    words[n] = type(value) == "table" and "{" .. table.concat(value, " ") .. "}" or tostring(value)
  end
  local found = table.concat(words, " "):gsub("%.0%f[%D]", "")
  if found ~= expected then
    error(("expected `%s`, found `%s`"):format(expected, found), 2)
  end
end

--- 1 and 2 see each other, and a wall stands between them and 3.
local function street(options)
  local map = layersim.map(16, 16)
  map:fill(5, 0, 1, 1, 4, "wall")
  local world = layersim.world(map, options)
  for id, x in ipairs({ 0, 2, 7 }) do
    world:insert(id, x, 0, 1, { range = 8 })
  end
  world:update()
  return world
end

function tests.results_outlive_the_next_update_and_the_world()
  local world = street()
  local sees, changes = world:sees(1), world:changes()
  same("3 2 2 0", #world:inserted(), world:totals())
  world:move_many({ 2 }, { 6.0, 0, 1 })
  world:remove(1)
  world:update()
  same("{2} {1} 2 false", world:moved(), world:removed(), world:count(), world:contains(1))
  world:close()
  same("{2} 2", sees, #changes.entered.ids)
end

function tests.callbacks_may_yield_and_update_and_get_leaves_first()
  local world, heard = street(), {}
  world:each_change(function() end, error)
  world:move(2, 6, 0, 1)
  world:update()
  local function hear(what)
    return function(watcher, target)
      heard[#heard + 1] = watcher == 2 and what .. target or nil
      coroutine.yield(true)
      world:update()
      world:each_change(error, error)
    end
  end
  local resume = coroutine.wrap(function() world:each_change(hear("+"), hear("-")) end)
  local calls = 0
  while resume() do
    calls = calls + 1
  end
  same("4 {-1 +3}", calls, heard)
end

function tests.settings_change_singly_and_the_annotations_name_them_all()
  local world = street()
  world:set(1, { xray = true, prominence = 1.5, team = 7 })
  world:set(1, { team = false })
  local own = world:settings(1)
  same("8 true 1.5 false", own.range, own.xray, own.prominence, own.team)
  local source = assert(io.open(debug.getinfo(layersim.map).source:sub(2))):read("*a")
  for name in source:match("layersim.Settings\n(.-)\n\n"):gmatch("@field ([%w_]+)") do
    assert(own[name] ~= nil, name)
    own[name] = nil
  end
  same("nil", (next(own)))
end

function tests.lines_routes_and_reasons()
  local world = street()
  same("false the line is blocked by the wall at [5, 0, 1]", world:why(1, 3))
  same("false 5 0 1", world:line(0, 0, 1, 7, 0, 1))
  same("{0 0 1 1 0 1} 1", world:route(0, 0, 1, 1, 0, 1))
  same("nil", world:route(4, 0, 1, 5, 0, 1))
  world:set_cell(5, 0, 1, "window")
  world:update()
  same("true", world:line(0, 0, 1, 7, 0, 1))
  same("3 2", #world:within(1, 0, 1, 9), #world:within(1, 0, 1, 9, "projectile"))
end

function tests.a_map_is_built_and_saved()
  local map = layersim.map(8, 2)
  map:fill(0, 1, 1, 8, 1, "wall")
  map:fill(2, 0, 2, 2, 1, "floor")
  map:add_ramp(1, 0, 1, 2, 0, 2)
  map:add_portal(3, 0, 2, 7, 0, 1, true)
  map:set_link(6, 0, 1, "west", 0)
  map:set_cross_layer("isolated")
  local copy = layersim.map_from_bytes(map:to_bytes())
  same("8 2 2", copy:size())
  same("true false", copy:is_walkable(2, 0, 2), copy:is_walkable(4, 0, 2))
  same("false", copy:line(0, 0, 1, 2, 0, 2))
  same("5", (select(2, layersim.world(copy):route(0, 0, 1, 6, 0, 1))))
  same("nil", layersim.world(copy):route(6, 0, 1, 5, 0, 1))
  map = layersim.map(2, 2)
  map:set_diagonal(true)
  same("{0 0 1 1 1 1}", (layersim.world(map):route(0, 0, 1, 1, 1, 1)))
end

function tests.a_low_wall_hides_nobody()
  local map = layersim.map_from_toml('map.layers = [{ rows = "..#.." }]\nmap.places.gate = [4, 0]')
  map:set_cross_layer("ray")
  same("false 2 0 1", map:line(0, 0, 1, map:place("gate")))
  map:set_heights(2, 0, 1, { height = 10 })
  same("true", map:line(0, 0, 1, 4, 0, 1))
end

function tests.points_follow_a_ramp_and_find_a_floor_of_a_mesh()
  local world = layersim.world((layersim.load_map(arg[1] .. "/bridge.toml")))
  world:set_transform(100, 0, 2)
  world:insert(1, world:locate(105, 1, 1))
  world:move_to_points({ 1 }, { 105, 3.5 })
  same("2 1 2", world:position(1))

  local castle = layersim.world((layersim.load_map(arg[1] .. "/maps/castle.toml")))
  castle:insert(1, castle:locate_3d(0, 0, 5))
  castle:move_to_points_3d({ 1 }, { 1, 0, 5 })
  same(table.concat({ castle:locate_3d(1, 0, 5) }, " "), castle:position(1))
  assert(castle:position(1) ~= castle:locate_3d(0, 0, 5))
end

function tests.instances_keep_their_edits_to_themselves()
  local shared = layersim.map(8, 1):share()
  local worlds = { layersim.world(shared), layersim.world(shared, { threads = 1 }) }
  worlds[1]:set_cell(3, 0, 1, "wall")
  for _, world in ipairs(worlds) do
    world:insert(1, 0, 0, 1)
    world:insert(2, 7, 0, 1)
    world:update()
  end
  same("{} {2}", worlds[1]:sees(1), worlds[2]:sees(1))
end

function tests.a_plan_keeps_the_budget_and_sends_again_what_was_lost()
  local world = street()
  world:start_planner({ enter = 30, update = 10, leave = 4, packet = 8 })
  world:add_client(1, 40, "reported")
  world:set(1, { xray = true })
  world:update()
  local first, second = world:plan(), world:plan()
  same("{1} {38} {2} {3}", first.clients, first.bytes, first.enters.ids, second.enters.ids)
  world:delivered(1, first.numbers[1])
  world:lost(1, second.numbers[1])
  world:set_budget(1, 100)
  world:set_costs(2, 30, 5)
  world:mark(2)
  assert(world:plan(first) == first)
  same("{3} {2} {43} {}", first.enters.ids, first.updates.ids, first.bytes, world:unanswered())
  world:remove_client(1)
  same("{}", world:plan(first).clients)
end

function tests.closing_a_world_ends_its_recording()
  local sizes, path = {}, os.tmpname()
  for n, ending in ipairs({ "finish_recording", "close" }) do
    local world = street()
    world:start_recording(path, { name = "live", tick_rate = 30, lossless = true })
    world:record(10)
    local size = world[ending](world)
    sizes[n] = assert(io.open(path, "rb")):seek("end")
    assert(sizes[n] == (size or sizes[1]) and sizes[n] > 100)
    os.remove(path)
  end
end

function tests.the_largest_id_comes_back_whole()
  local world, largest = street(), rawget(math, "maxinteger") or 2 ^ 53 - 1
  world:insert(largest, 15, 15, 1)
  world:update()
  assert(world:inserted()[1] == largest)
  assert(not pcall(world.insert, world, largest + 1, 15, 15, 1))
end

function tests.a_refused_call_names_its_line_and_changes_nothing()
  local w, closed, crowded = street(), street(), street({ pair_limit = 2 })
  local half_a_rate = { enter = 1, update = 1, leave = 1, far_distance = 4 }
  closed:close()
  closed:close()
  crowded:move(3, 1, 0, 1)
  for _, refusal in ipairs({
    { "9", function() w:sees(9) end },
    { "9", function() w:move_many({ 1, 9 }, { 1, 1, 1, 1, 1, 1 }) end },
    { "3", function() w:insert(3, 1, 1, 1) end },
    { "id must be a whole number", function() w:remove() end },
    { "not -1", function() w:remove(-1) end },
    { "not a string", function() w:remove("1") end },
    { "not a table", function() w:remove({}) end },
    { "not 1.5", function() w:move(1, 1.5, 1, 1) end },
    { "not NaN", function() w:move(1, 0 / 0, 1, 1) end },
    { "65537", function() w:move(1, 65537, 1, 1) end },
    { "ids must be a table", function() w:move_many(1, {}) end },
    { "cells[2] must be a whole number", function() w:move_many({ 1 }, { 1, "1", 1 }) end },
    { "3 numbers for each", function() w:move_many({ 1 }, { 1, 1 }) end },
    { "2", function() w:move_many({ 1, 2 }, { 1, 1, 1 }) end },
    { "NaN", function() w:move_to_points({ 1, 2 }, { 1, 1, 0 / 0, 1 }) end },
    { "did you mean `linger`", function() w:set(1, { lingr = 3 }) end },
    { "lookahead", function() w:set(1, { cap = 0, lookahead = 4 }) end },
    { "hidden must be a boolean", function() w:set(1, { hidden = 0 }) end },
    { "a key of the settings", function() w:set(1, { 16 }) end },
    { "settings must be a table", function() w:insert(4, 1, 1, 1, 16) end },
    { "not UTF-8", function() w:pin(1, 2, "\255") end },
    { "no planner", function() w:plan() end },
    { "far_every", function() w:start_planner(half_a_rate) end },
    { "did you mean `threads`", function() layersim.world(layersim.map(1, 1), { thread = 1 }) end },
    { "no map", function() layersim.world() end },
    { "no map", function() layersim.world(w) end },
    { "no map", function() layersim.world({ handle = io.stdout }) end },
    { "no world", function() w.update(layersim.map(1, 1)) end },
    { "absent.tmx", function() layersim.load_map("absent.tmx") end },
    { "saved map", function() layersim.map_from_bytes("junk") end },
    { "closed", function() closed:update() end },
    { "limit", function() crowded:update() end },
  }) do
    local ok, message = pcall(refusal[2])
    local cause = not ok and message:match("calls.lua:%d+: (.*)")
    assert(cause and cause:find(refusal[1], 1, true), message)
    w:update()
    same("3 {} {2} false", w:count(), w:moved(), w:sees(1), w:settings(1).cap)
  end
end

function tests.a_finalizer_may_close_a_world_that_is_being_read()
  local function close_when_collected(world)
    local proxy = rawget(_G, "newproxy")
    local guard = proxy and proxy(true) or setmetatable({}, { __gc = true })
    getmetatable(guard).__gc = function() world:close() end
  end
  for _ = 1, 20 do
    local world = street()
    close_when_collected(world)
    local ok, result
    repeat
      ok, result = pcall(world.changes, world)
    until not ok or #result.entered.ids ~= 2
    assert(result:find("closed"))
  end
end

local passed, failed = 0, 0
for name, test in pairs(tests) do
  local ok, message = xpcall(test, debug.traceback)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print(name .. ": " .. tostring(message))
  end
end
print(passed .. " passed, " .. failed .. " failed")
os.exit(failed == 0, true)
