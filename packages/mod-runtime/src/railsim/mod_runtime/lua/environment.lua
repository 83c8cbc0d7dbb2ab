-- The globals of a script: Lua's own, less what reaches outside, can hang, or differs between runs.
local guard, patterns, seed = ...

local error, next, pcall, rawget, select, type = error, next, pcall, rawget, select, type
local c_setmetatable, c_tostring, metatable_of = setmetatable, tostring, debug.getmetatable
local c_concat, c_move, c_unpack = table.concat, table.move, table.unpack
local c_format, c_rep, sub = string.format, string.rep, string.sub
local tointeger, min, charge = math.tointeger, math.min, guard.charge

local MOST_PRINTS = 100
local exports = { random = { state = seed }, printed = {} }

local function copy_of(library, replacements)
  local copy = {}
  for name, value in next, library do copy[name] = value end
  for name, value in next, replacements do copy[name] = value or nil end
  return copy
end

local function integer(value)
  return tointeger(value) or error("bad argument (integer expected, got " .. type(value) .. ")", 0)
end

local function metafield(value, name)
  local metatable = metatable_of(value)
  return metatable and rawget(metatable, name)
end

-- A merge sort: C's quicksort picks its pivots by the clock, and compares without the hook.
local function sort(items, before)
  local count, width, merged = #items, 1, {}
  before = before or function(a, b) return a < b end
  while width < count do
    for low = 1, count, 2 * width do
      local middle, high = min(low + width, count + 1), min(low + 2 * width, count + 1)
      local left, right = low, middle
      for at = low, high - 1 do
        if left < middle and (right >= high or not before(items[right], items[left])) then
          merged[at], left = items[left], left + 1
        else
          merged[at], right = items[right], right + 1
        end
      end
    end
    c_move(merged, 1, count, 1, items)
    width = 2 * width
  end
end

-- Lua's own order of keys changes from one process to the next, and a run must not.
local RANK = { number = 1, string = 2, boolean = 3 }
local serials, last_serial = c_setmetatable({}, { __mode = "k" }), 0

local function serial_of(object)
  if not serials[object] then last_serial = last_serial + 1; serials[object] = last_serial end
  return serials[object]
end

local function key_before(a, b)
  local rank, other = RANK[type(a)] or 4, RANK[type(b)] or 4
  if rank ~= other then return rank < other end
  if rank == 3 then return b and not a end
  if rank == 4 then return serial_of(a) < serial_of(b) end
  return a < b
end

function exports.sorted_keys(items)
  local keys, count, in_order = {}, 0, true
  for key in next, items do
    count = count + 1
    keys[count], in_order = key, in_order and key == count
  end
  if not in_order then sort(keys, key_before) end
  return keys
end

local function ordered_next(items, previous)
  local best
  for key in next, items do
    if (previous == nil or key_before(previous, key)) and (best == nil or key_before(key, best)) then
      best = key
    end
  end
  if best == nil then return nil end
  return best, rawget(items, best)
end

local function ordered_pairs(items)
  local custom = metafield(items, "__pairs")
  if custom then return custom(items) end
  if type(items) ~= "table" then
    error("bad argument #1 to 'pairs' (table expected, got " .. type(items) .. ")", 0)
  end
  local keys, at = exports.sorted_keys(items), 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(items, keys[at]) ~= nil
    if keys[at] ~= nil then return keys[at], rawget(items, keys[at]) end
  end, items, nil
end

local function without_address(value)
  local is_object = type(value) == "table" or type(value) == "function"
  return is_object and not metafield(value, "__tostring") and type(value) or c_tostring(value)
end

local function format(template, ...)
  local count, values = select("#", ...), { ... }
  for index = 1, count do
    if not RANK[type(values[index])] then values[index] = without_address(values[index]) end
  end
  return c_format(template, c_unpack(values, 1, count))
end

local function rep(text, count, separator)
  count = integer(count)
  if text == "" and (separator or "") == "" then return "" end
  charge(count // 16)
  return c_rep(text, count, separator)
end

local function insert(items, ...)
  local last = #items
  if select("#", ...) == 1 then items[last + 1] = ...; return end
  if select("#", ...) ~= 2 then error("wrong number of arguments to 'insert'", 0) end
  local at, value = ...
  at = integer(at)
  if at < 1 or at > last + 1 then error("bad argument #2 to 'insert' (position out of bounds)", 0) end
  charge((last - at) // 2)
  c_move(items, at, last, at + 1)
  items[at] = value
end

local function remove(items, at)
  local last = #items
  at = integer(at or last)
  if at ~= last and (at < 1 or at > last + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 0)
  end
  local value = items[at]
  charge((last + 0.0 - at) // 2)
  if at < last then c_move(items, at + 1, last, at) end
  items[at < last and last or at] = nil
  return value
end

local function move(items, first, last, to, destination)
  charge(integer(last) + 0.0 - integer(first))
  return c_move(items, first, last, to, destination)
end

local function concat(items, separator, first, last)
  first, last = integer(first or 1), integer(last or #items)
  charge(last + 0.0 - first)
  return c_concat(items, separator, first, last)
end

local function unpack(items, first, last)
  first, last = integer(first or 1), integer(last or #items)
  charge(last + 0.0 - first)
  return c_unpack(items, first, last)
end

-- SplitMix64, whose whole state is one integer that a snapshot can hold.
local function random(low, high)
  local generator = exports.random
  generator.state = generator.state + 0x9E3779B97F4A7C15
  local bits = generator.state
  bits = (bits ~ (bits >> 30)) * 0xBF58476D1CE4E5B9
  bits = (bits ~ (bits >> 27)) * 0x94D049BB133111EB
  bits = bits ~ (bits >> 31)
  if low == nil then return (bits >> 11) * 0x1p-53 end
  if high == nil then
    if low == 0 then return bits end
    low, high = 1, low
  end
  low, high = integer(low), integer(high)
  if low > high then error("bad argument to 'random' (interval is empty)", 0) end
  local span = high - low + 1
  return span > 0 and low + (bits >> 1) % span or low + (bits >> 1)
end

local function randomseed(value)
  exports.random.state = value and tointeger(value // 1) or seed
end

local function protected(called, ...)
  return guard.pass_on(pcall(called, ...))
end

-- The real `xpcall` would run the handler inside the guard's hook, where no hook can stop it.
local function protected_with_handler(called, handler, ...)
  local function handled(finished, ...)
    if finished then return true, ... end
    return false, (select(2, protected(handler, ...)))
  end
  return handled(protected(called, ...))
end

-- Finalisers run without the hook, and weak tables would show when garbage is collected.
local function set_metatable(items, metatable)
  if type(metatable) == "table" and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode")) then
    error("`__gc` and `__mode` are not available to scripts", 0)
  end
  return c_setmetatable(items, metatable)
end

local prints = 0
local function print(...)
  prints = prints + 1
  if prints > MOST_PRINTS then return end
  local words = { ... }
  for index = 1, select("#", ...) do words[index] = without_address(words[index]) end
  exports.printed[#exports.printed + 1] = sub(c_concat(words, " "), 1, 200)
end

local globals = {
  _VERSION = _VERSION, assert = assert, error = error, getmetatable = getmetatable, ipairs = ipairs,
  rawequal = rawequal, rawget = rawget, rawlen = rawlen, rawset = rawset, select = select,
  tonumber = tonumber, type = type,
  next = ordered_next, pairs = ordered_pairs, pcall = protected, xpcall = protected_with_handler,
  print = print, setmetatable = set_metatable, tostring = without_address,
  math = copy_of(math, { random = random, randomseed = randomseed }),
  string = copy_of(copy_of(string, patterns), { dump = false, format = format, rep = rep }),
  table = copy_of(table, {
    concat = concat, insert = insert, move = move, remove = remove, sort = sort, unpack = unpack,
  }),
}
globals._G = globals

-- `text:find(…)` goes through the metatable of all strings, not through the global.
local of_strings = metatable_of("")
of_strings.__index, of_strings.__metatable = globals.string, false

exports.globals, exports.set_metatable = globals, set_metatable
return exports
