-- Gives the substitute signal Zs 1 at a signal that has been at stop for three minutes. Like the
-- real one, it goes out after 90 seconds; then the wait begins again.
local M = {}

local WAIT, LIT = 180.0, 90.0

-- All signals of the type share this script, so it keeps its notes by signal.
local at_stop_since = {}

function M.aspect(ctx)
  if ctx.main ~= "stop" then
    at_stop_since[ctx.signal] = nil
    return nil
  end
  at_stop_since[ctx.signal] = at_stop_since[ctx.signal] or ctx.time
  if (ctx.time - at_stop_since[ctx.signal]) % (WAIT + LIT) >= WAIT then
    return { main = "substitute", speed = 40.0, lamps = { "red", "zs1" } }
  end
end

return M
