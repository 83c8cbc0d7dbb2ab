-- Lua's pattern matching, written in Lua: the C matcher can backtrack for hours without a single
-- instruction that the guard could count.
local guard = ...

local byte, char, sub, c_find = string.byte, string.char, string.sub, string.find
local concat, unpack, tointeger = table.concat, table.unpack, math.tointeger
local error, type, max = error, type, math.max

local OPEN, POSITION = -1, -2
local ESCAPE, CARET, DOLLAR, LEFT, RIGHT, SET, SET_END, ZERO, NINE = byte("%^$()[]09", 1, -1)
local STAR, PLUS, MINUS, OPTIONAL, BALANCE, FRONTIER = byte("*+-?bf", 1, -1)

local function text_argument(value)
  if type(value) == "number" then return value .. "" end
  if type(value) ~= "string" then error("bad argument (string expected, got " .. type(value) .. ")", 0) end
  return value
end

-- The position after the single-character class that begins at `at`.
local function class_end(pattern, at)
  local first = byte(pattern, at)
  if first == ESCAPE then
    if at == #pattern then error("malformed pattern (ends with '%')", 0) end
    return at + 2
  elseif first ~= SET then
    return at + 1
  end
  at = at + (byte(pattern, at + 1) == CARET and 2 or 1)
  repeat
    if at > #pattern then error("malformed pattern (missing ']')", 0) end
    at = at + (byte(pattern, at) == ESCAPE and 2 or 1)
  until byte(pattern, at) == SET_END
  return at + 1
end

-- One character against one class cannot backtrack, so C may do that.
local function in_class(code, class)
  if not code then return false end
  if #class == 1 then return class == "." or byte(class) == code end
  return c_find(char(code), class) ~= nil
end

local match_here

local function match_balanced(state, s, p)
  local text, opening, closing = state.text, byte(state.pattern, p + 2, p + 3)
  if not closing then error("malformed pattern (missing arguments to '%b')", 0) end
  if byte(text, s) ~= opening then return nil end
  local depth = 1
  for at = s + 1, #text do
    local code = byte(text, at)
    depth = depth + (code == closing and -1 or code == opening and 1 or 0)
    if depth == 0 then return match_here(state, at + 1, p + 4) end
  end
end

local function match_frontier(state, s, p)
  if byte(state.pattern, p + 2) ~= SET then error("missing '[' after '%f' in pattern", 0) end
  local after = class_end(state.pattern, p + 2)
  local class = sub(state.pattern, p + 2, after - 1)
  local before = s > 1 and byte(state.text, s - 1) or 0
  if not in_class(before, class) and in_class(byte(state.text, s) or 0, class) then
    return match_here(state, s, after)
  end
end

local function match_earlier_capture(state, s, p)
  local index = byte(state.pattern, p + 1) - ZERO
  local length = state.lengths[index]
  if index < 1 or index > state.count or length == OPEN then
    error("invalid capture index %" .. index .. " in pattern", 0)
  end
  local from = state.starts[index]
  if length >= 0 and sub(state.text, s, s + length - 1) == sub(state.text, from, from + length - 1) then
    return match_here(state, s + length, p + 2)
  end
end

local function open_capture(state, s, p)
  local is_position = byte(state.pattern, p + 1) == RIGHT
  local index = state.count + 1
  state.count, state.starts[index], state.lengths[index] = index, s, is_position and POSITION or OPEN
  local finish = match_here(state, s, p + (is_position and 2 or 1))
  if not finish then state.count = index - 1 end
  return finish
end

local function close_capture(state, s, p)
  for index = state.count, 1, -1 do
    if state.lengths[index] == OPEN then
      state.lengths[index] = s - state.starts[index]
      local finish = match_here(state, s, p + 1)
      if not finish then state.lengths[index] = OPEN end
      return finish
    end
  end
  error("invalid pattern capture", 0)
end

local function match_repeated(state, s, p)
  local text, after = state.text, class_end(state.pattern, p)
  local class, quantifier = sub(state.pattern, p, after - 1), byte(state.pattern, after)
  if quantifier == MINUS then
    for at = s, #text + 1 do
      local finish = match_here(state, at, after + 1)
      if finish or not in_class(byte(text, at), class) then return finish end
    end
  elseif quantifier == STAR or quantifier == PLUS or quantifier == OPTIONAL then
    local last = s
    while (quantifier ~= OPTIONAL or last == s) and in_class(byte(text, last), class) do
      last = last + 1
    end
    for at = last, quantifier == PLUS and s + 1 or s, -1 do
      local finish = match_here(state, at, after + 1)
      if finish then return finish end
    end
  elseif in_class(byte(text, s), class) then
    return match_here(state, s + 1, after)
  end
end

-- The position after a match of the pattern from `p` on the text from `s`, or nil.
function match_here(state, s, p)
  local first, second = byte(state.pattern, p, p + 1)
  if not first then return s end
  if first == LEFT then return open_capture(state, s, p) end
  if first == RIGHT then return close_capture(state, s, p) end
  if first == DOLLAR and not second then return s > #state.text and s or nil end
  if first == ESCAPE and second then
    if second == BALANCE then return match_balanced(state, s, p) end
    if second == FRONTIER then return match_frontier(state, s, p) end
    if second >= ZERO and second <= NINE then return match_earlier_capture(state, s, p) end
  end
  return match_repeated(state, s, p)
end

local function new_state(text, pattern)
  return { text = text_argument(text), pattern = text_argument(pattern), starts = {}, lengths = {} }
end

local function attempt(state, s, p)
  state.count = 0
  return match_here(state, s, p)
end

-- The captures; where the pattern has none and `from` is given, the whole match.
local function captures(state, from, finish)
  if state.count == 0 and from then return sub(state.text, from, finish - 1) end
  local values = {}
  for index = 1, state.count do
    local start, length = state.starts[index], state.lengths[index]
    if length == OPEN then error("unfinished capture", 0) end
    values[index] = length == POSITION and start or sub(state.text, start, start + length - 1)
  end
  return unpack(values)
end

local function start_of(state, init)
  init = tointeger(init or 1) or error("bad argument (number has no integer representation)", 0)
  return init < 0 and max(#state.text + init + 1, 1) or max(init, 1)
end

local function search(state, from)
  local anchored = byte(state.pattern) == CARET
  for s = from, #state.text + 1 do
    local finish = attempt(state, s, anchored and 2 or 1)
    if finish then return s, finish end
    if anchored then break end
  end
end

local patterns = {}

function patterns.find(text, pattern, init, plain)
  local state = new_state(text, pattern)
  if plain or not c_find(state.pattern, "[%^%$%*%+%?%.%(%[%%%-]") then
    guard.charge(#state.text * (#state.pattern + 64) // 1024)
    return c_find(state.text, state.pattern, init, true)
  end
  local from, finish = search(state, start_of(state, init))
  if not from then return nil end
  return from, finish - 1, captures(state)
end

function patterns.match(text, pattern, init)
  local state = new_state(text, pattern)
  local from, finish = search(state, start_of(state, init))
  if not from then return nil end
  return captures(state, from, finish)
end

function patterns.gmatch(text, pattern, init)
  local state = new_state(text, pattern)
  local from, last_finish = start_of(state, init), nil
  return function()
    for s = from, #state.text + 1 do
      local finish = attempt(state, s, 1)
      if finish and finish ~= last_finish then
        from, last_finish = finish, finish
        return captures(state, s, finish)
      end
    end
  end
end

local function filled_in(template, whole, all_captures)
  local parts, at = {}, 1
  while true do
    local escape = c_find(template, "%", at, true)
    parts[#parts + 1] = sub(template, at, (escape or 0) - 1)
    if not escape then return concat(parts) end
    local code = byte(template, escape + 1) or 0
    parts[#parts + 1] = code == ESCAPE and "%" or code == ZERO and whole
      or code <= NINE and all_captures()[code - ZERO]
      or error("invalid use of '%' in replacement string", 0)
    at = escape + 2
  end
end

local function replacement_for(state, from, finish, replacement)
  local whole, kind = sub(state.text, from, finish - 1), type(replacement)
  local value
  if kind == "table" then
    value = replacement[captures(state, from, finish)]
  elseif kind == "function" then
    value = replacement(captures(state, from, finish))
  else
    value = filled_in(text_argument(replacement), whole, function()
      return { captures(state, from, finish) }
    end)
  end
  return value and text_argument(value) or whole
end

function patterns.gsub(text, pattern, replacement, most)
  local state = new_state(text, pattern)
  local anchored = byte(state.pattern) == CARET
  local parts, count, s, copied, last_finish = {}, 0, 1, 1, nil
  while count < (most or math.huge) and s <= #state.text + 1 do
    local finish = attempt(state, s, anchored and 2 or 1)
    if finish and finish ~= last_finish then
      parts[#parts + 1] = sub(state.text, copied, s - 1)
      parts[#parts + 1] = replacement_for(state, s, finish, replacement)
      count, s, copied, last_finish = count + 1, finish, finish, finish
    else
      s = s + 1
    end
    if anchored then break end
  end
  parts[#parts + 1] = sub(state.text, copied)
  return concat(parts), count
end

return patterns
