-- The shared cases, as the example `fixtures` of bindings/common lists their calls and sets.
local layersim = require "layersim"

local FLAGS = { hidden = true, always_visible = true, xray = true }

local function settings_of(words, first, settings)
  settings.range = 0
  for n = first, #words, 2 do
    local name, value = words[n], words[n + 1]
    settings[name] = FLAGS[name] or name == "prominence" and value / 100 or value
  end
  return settings
end

local function sorted(ids, first, last)
  local copy = {}
  for n = first or 1, last or #ids do
    copy[#copy + 1] = ids[n]
  end
  table.sort(copy)
  return table.concat(copy, " ")
end

local function by_watcher(watchers, lists)
  local found = {}
  for n, watcher in ipairs(watchers) do
    found[watcher] = sorted(lists.ids, lists.starts[n], lists.starts[n + 1] - 1)
  end
  assert(#lists.starts == #watchers + 1 and #lists.ids == lists.starts[#lists.starts] - 1)
  return found
end

-- The tables of results are filled again throughout.
local world, case, changes, sets, bulk
local cases, list = 0, {}
for line in io.lines((assert(os.getenv("LAYERSIM_CASES")))) do
  local w = {}
  for word in line:gmatch("%S+") do
    w[#w + 1] = tonumber(word) or word
  end
  if w[1] == "case" then
    case, cases = line:sub(6), cases + 1
    world = layersim.world((layersim.load_map(case)))
  elseif w[1] == "door" then
    world:set_door(w[2], w[3], w[4], w[5] == 1)
  elseif w[1] == "remove" then
    world:remove(w[2])
  elseif w[1] == "insert" then
    world:insert(w[2], w[3], w[4], w[5], settings_of(w, 6, {}))
  elseif w[1] == "set" then
    local all_off = world:settings(w[2])
    for name in pairs(all_off) do
      all_off[name] = false
    end
    world:set(w[2], settings_of(w, 3, all_off))
  elseif w[1] == "move" then
    world:move(w[2], w[3], w[4], w[5])
  elseif w[1] == "pin" then
    world:pin(w[2], w[3], w[4] ~= "none" and w[4] or nil)
  elseif w[1] == "update" then
    world:update()
    changes, sets = world:changes(changes), world:sets(sets)
    bulk = {
      sees = by_watcher(sets.watchers, sets.sees),
      entered = by_watcher(changes.watchers, changes.entered),
      left = by_watcher(changes.watchers, changes.left),
    }
  else
    local expected = sorted(w, 3)
    assert(sorted(world[w[1]](world, w[2], list)) == expected, case .. ": " .. line)
    assert(w[1] == "watchers" or (bulk[w[1]][w[2]] or "") == expected, case .. ": " .. line)
  end
end
assert(cases > 20)
print(cases .. " passed, 0 failed")
