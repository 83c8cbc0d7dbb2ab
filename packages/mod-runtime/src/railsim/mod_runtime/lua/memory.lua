-- A script's data as a flat list, and back.
--
-- Loading a script always makes the same tables and functions, which are numbered in a fixed order.
-- A snapshot names those by number and describes any table made since. Each row is five values:
-- the owner's number, the kind of slot, the slot, the kind of value, and the value.
local guard, environment = ...

local getinfo, getupvalue, setupvalue = debug.getinfo, debug.getupvalue, debug.setupvalue
local metatable_of, set_metatable = debug.getmetatable, debug.setmetatable
local KEY, OBJECT_KEY, UPVALUE, METATABLE = "key", "object key", "upvalue", "metatable"
local PLAIN, OBJECT, NIL, CLOSURE = "plain", "object", "nil", "closure"

local memory, originals = {}, {}

local function each_slot(owner, visit)
  if type(owner) == "table" then
    for _, key in ipairs(environment.sorted_keys(owner)) do visit(KEY, key, rawget(owner, key)) end
    if metatable_of(owner) then visit(METATABLE, 0, metatable_of(owner)) end
  elseif getinfo(owner, "S").source == guard.SOURCE then
    for index = 1, getinfo(owner, "u").nups do
      visit(UPVALUE, index, (select(2, getupvalue(owner, index))))
    end
  end
end

-- Rows for `objects` and all that they lead to, which is added to them.
local function describe(objects, with_functions)
  local numbers, rows = {}, {}
  for number, object in ipairs(objects) do numbers[object] = number end

  local function encode(value)
    local kind = type(value)
    if kind == "nil" then return NIL, false end
    if kind ~= "table" and kind ~= "function" then return PLAIN, value end
    if not numbers[value] then
      if kind == "function" and not with_functions then return CLOSURE, false end
      objects[#objects + 1] = value
      numbers[value] = #objects
    end
    return OBJECT, numbers[value]
  end

  for number, owner in ipairs(objects) do
    each_slot(owner, function(slot_kind, slot, value)
      local key_kind, key = encode(slot)
      if key_kind == CLOSURE then return end
      local row = { number, key_kind == OBJECT and OBJECT_KEY or slot_kind, key, encode(value) }
      table.move(row, 1, 5, #rows + 1, rows)
    end)
  end
  return rows
end

function memory.number_originals(hooks)
  originals = { environment.random, environment.globals, hooks }
  describe(originals, true)
end

function memory.snapshot()
  return describe(table.move(originals, 1, #originals, 1, {}), false)
end

function memory.restore(rows)
  local objects, before = table.move(originals, 1, #originals, 1, {}), {}
  local function object(number)
    objects[number] = objects[number] or {}
    return objects[number]
  end
  for number, original in ipairs(originals) do
    if type(original) == "table" then
      before[number] = {}
      for key, value in next, original do before[number][key], original[key] = value, nil end
      set_metatable(original, nil)
    end
  end
  for at = 1, #rows, 5 do
    local number, slot_kind, slot, kind, value = table.unpack(rows, at, at + 4)
    local owner = object(number)
    if slot_kind == OBJECT_KEY then slot = object(slot) end
    if kind == OBJECT then
      value = object(value)
    elseif kind ~= PLAIN then
      -- A function made during the run cannot be saved. Whatever is in its place stays.
      value = kind == CLOSURE and before[number] and before[number][slot] or nil
    end
    if slot_kind == METATABLE then
      environment.set_metatable(owner, value)
    elseif slot_kind ~= UPVALUE then
      rawset(owner, slot, value)
    elseif kind ~= CLOSURE and getinfo(owner, "S").source == guard.SOURCE then
      setupvalue(owner, slot, value)
    end
  end
end

return memory
