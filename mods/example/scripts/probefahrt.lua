-- Has the signaller call when the player has stood on the open line for a minute.
local M = {}

local PATIENCE = 60.0
local standing = 0.0

function M.on_load(ctx)
  return { message = "Release the brake, select forward, and open the controller." }
end

function M.on_frame(ctx)
  local stands = ctx.v_kmh and math.abs(ctx.v_kmh) < 0.5
  standing = stands and standing + ctx.dt or 0.0
  if standing >= PATIENCE and not ctx.finished then
    return { fire = { "dawdling" } }
  end
end

return M
