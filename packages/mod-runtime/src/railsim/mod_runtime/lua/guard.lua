-- Runs a script under a budget. Nothing in this file is within the script's reach.
local clock, memory_limit_kb = ...

local sethook, gethook, getinfo = debug.sethook, debug.gethook, debug.getinfo
local error, type, xpcall, min, max = error, type, xpcall, math.min, math.max

local guard = { SOURCE = "=script", disarm = sethook }
local steps_left, seconds_left, last_reading, stride = 0, 0, nil, 1
local failure, failure_line

local function script_line()
  for level = 2, 60 do
    local frame = getinfo(level, "Sl")
    if not frame then break end
    if frame.source == guard.SOURCE then return frame.currentline end
  end
end

local function give_up(reason)
  if not failure then failure, failure_line = reason, script_line() end
  error(failure, 0)
end

-- Counting instructions stops a loop at the same place on every machine. The clock is for single
-- instructions that are slow, which takes long strings: the fuller the heap, the oftener we look.
local watch
local function arm()
  local heap_kb = collectgarbage("count") // 1 | 0
  stride = heap_kb > 2048 and 1 or min(48, 8192 // heap_kb)
  sethook(watch, "", stride)
end

function watch()
  local reading = clock()
  steps_left = steps_left - stride
  seconds_left = seconds_left - (reading - (last_reading or reading))
  last_reading = reading
  if steps_left < 0 or seconds_left < 0 then give_up("it runs too long; look for an endless loop") end
  arm()
end

-- One instruction can fill the heap. That makes the collector run, so its running is our cue.
local lookout = {}
function lookout.__gc()
  setmetatable({}, lookout)
  if gethook() then
    stride = 1
    sethook(watch, "", stride)
  end
end
setmetatable({}, lookout)

-- For library functions written in C, which the hook never interrupts.
function guard.charge(steps)
  steps_left = steps_left - max(steps, 0)
  if steps_left < 0 then give_up("it asks too much of a library function") end
end

-- `pcall` must not let a script outlive its budget.
function guard.pass_on(...)
  if failure then error(failure, 0) end
  return ...
end

function guard.allow(steps, seconds)
  steps_left, seconds_left = steps, seconds
end

local function note_error(problem)
  if not failure then
    local printable = type(problem) == "string" or type(problem) == "number"
    failure = printable and problem .. "" or "it raised a " .. type(problem) .. " as its error"
    failure_line = script_line()
  end
end

local function conclude(called, finished, ...)
  sethook()
  -- The host allocates between calls, where running out of memory would end the process.
  if finished and collectgarbage("count") > memory_limit_kb then
    collectgarbage()
    finished = collectgarbage("count") <= memory_limit_kb
  end
  -- Lua calls no error handler when memory runs out.
  if not finished and not failure then
    failure = "it needs more than its " .. memory_limit_kb // 1024 .. " MB of memory"
  end
  if failure then
    failure_line = failure_line or max(getinfo(called, "S").linedefined, 1)
    return false
  end
  return true, ...
end

-- Gives true and the results, or false, after which `verdict` says why.
function guard.call(called, ...)
  last_reading = nil
  arm()
  return conclude(called, xpcall(called, note_error, ...))
end

function guard.verdict()
  return failure, failure_line
end

-- For going back to a snapshot from before the failure.
function guard.pardon()
  failure, failure_line = nil, nil
end

return guard
