-- Ends the shunting scenario once wagons have been uncoupled in the siding.
local M = {}

local SIDING = 4 -- the edge
local CLEAR_OF_THE_SIGNAL = 85.0 -- m along it

local trains = nil

function M.on_frame(ctx)
  -- What is uncoupled becomes a train of its own.
  local parted = trains ~= nil and ctx.trains > trains
  trains = ctx.trains
  if parted and ctx.edge == SIDING and ctx.s > CLEAR_OF_THE_SIGNAL then
    return { fire = { "left_in_the_siding" } }
  end
end

return M
