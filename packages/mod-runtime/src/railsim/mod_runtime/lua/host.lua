-- What Python calls. Answers are cut down here to a few plain values, read without metamethods.
local guard, environment, memory = ...

local LONGEST_TEXT, LONGEST_LIST = 1000, 64
local host, hooks = {}, nil

local function number(answer, key)
  local value = rawget(answer, key)
  if type(value) == "string" and #value > LONGEST_TEXT then return nil end
  value = value and tonumber(value)
  return value and value - value == 0 and value or nil
end

local function text(answer, key)
  local value = rawget(answer, key)
  if type(value) == "string" or type(value) == "number" then
    return string.sub(value, 1, LONGEST_TEXT)
  end
end

local function texts(list)
  local values = {}
  for index = 1, type(list) == "table" and LONGEST_LIST or 0 do
    if rawget(list, index) == nil then break end
    values[#values + 1] = text(list, index)
  end
  return table.unpack(values)
end

local readers = {}

function readers.update(answer)
  local sanding = rawget(answer, "sanding")
  if sanding ~= nil then sanding = not not sanding end
  return number(answer, "throttle"), number(answer, "direct_brake"), sanding
end

function readers.aspect(answer)
  local lamps = rawget(answer, "lamps")
  return text(answer, "main"), text(answer, "distant"), number(answer, "speed"),
    type(lamps) == "table", texts(lamps)
end

function readers.on_frame(answer)
  local switch = rawget(answer, "switch")
  local has_switch = type(switch) == "table"
  switch = has_switch and switch or {}
  return text(answer, "message"), not not rawget(answer, "announcement"),
    has_switch, number(switch, "node"), text(switch, "position"), texts(rawget(answer, "fire"))
end
local MOST_COMMANDS, LONGEST_LABEL = 512, 128
local NEEDS = {
  clear = {}, rect = { "x", "y", "w", "h" }, line = { "x1", "y1", "x2", "y2" }, text = { "x", "y" },
}
local ALIGNMENTS = { center = 0.5, right = 1 }

-- As screens/drawings.py unpacks it; nil if it lacks something.
local function packed(command, kind)
  local values, label = { 0, 0, 0, 0, 0 }, ""
  for index, key in ipairs(NEEDS[kind]) do
    values[index] = number(command, key)
    if not values[index] then return nil end
  end
  if kind == "rect" then values[5] = rawget(command, "filled") == false and 0 or 1 end
  if kind == "line" then values[5] = number(command, "width") or 1 end
  if kind == "text" then
    label = text(command, "text")
    if not label then return nil end
    values[3], values[4] = number(command, "size") or 16, ALIGNMENTS[rawget(command, "align")] or 0
  end
  local colour = rawget(command, "color")
  local default = kind == "clear" and type(colour) ~= "table" and 0 or 1
  for index = 1, 4 do
    local given = type(colour) == "table" and number(colour, index)
    values[5 + index] = given or (index == 4 and 1 or default)
  end
  values[10] = string.sub(label, 1, LONGEST_LABEL)
  return string.pack("<c1ddddddddds1", string.sub(kind, 1, 1), table.unpack(values))
end

function readers.display(answer)
  local commands, has_strays = {}, false
  for index = 1, MOST_COMMANDS do
    local command = rawget(answer, index)
    if command == nil then break end
    local kind = type(command) == "table" and rawget(command, "kind")
    if NEEDS[kind] then commands[#commands + 1] = packed(command, kind) else has_strays = true end
  end
  return table.concat(commands), has_strays
end

readers.on_load = readers.on_frame

-- Gives true, or false and perhaps a reason that the guard does not know of.
function host.load(source)
  local chunk, problem = load(source, guard.SOURCE, "t", environment.globals)
  if not chunk then return false, problem end
  local finished, result = guard.call(chunk)
  if not finished then return false, nil end
  if type(result) ~= "table" then return false, "it must end by returning its table of hooks" end
  hooks = result
  return true, nil
end

function host.number_originals()
  memory.number_originals(hooks)
end

function host.has_hook(name)
  return type(rawget(hooks, name)) == "function"
end

-- Gives whether the script is still sound, whether it printed, and its answer if it gave one.
function host.call(name, context)
  local hook = rawget(hooks, name)
  if type(hook) ~= "function" then return true, false end
  local finished, answer = guard.call(hook, context)
  local printed = #environment.printed > 0
  if type(answer) ~= "table" then return finished, printed end
  return true, printed, readers[name](answer)
end

function host.take_printed()
  local lines = environment.printed
  environment.printed = {}
  return lines
end

return host
