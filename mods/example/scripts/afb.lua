-- An AFB (automatic speed control) that keeps to the line speed and the LZB. It works the power
-- controller and with it the electric brake; the air brake stays with the driver.
local M = {}

local GAIN = 0.15 -- of the controller's travel for each km/h of error
local LEARNING = 0.02 -- per km/h and second
local BRAKING_BELOW = 4.8 -- bar in the brake pipe

-- By train: the setting that holds the speed against drag and gradient, while the AFB is on.
local holding = {}

local function clamp(value)
  return math.max(-1.0, math.min(1.0, value))
end

function M.update(ctx)
  if not ctx.afb or ctx.reverser == 0 then
    local was_on = holding[ctx.train] ~= nil
    holding[ctx.train] = nil
    -- A lever stays where a script has put it, so hand it back in the middle.
    return was_on and { throttle = 0.0 } or nil
  end

  local target = math.min(ctx.afb_target, ctx.speed_limit_kmh, ctx.guided_kmh or math.huge)
  local excess = math.abs(ctx.v_kmh) - target
  local held = holding[ctx.train] or 0.0
  if ctx.brake_pipe < BRAKING_BELOW then
    holding[ctx.train] = 0.0
    return { throttle = math.min(clamp(-GAIN * excess), 0.0) }
  end
  if math.abs(excess) < 3.0 then
    held = clamp(held - LEARNING * excess * ctx.dt)
  end
  holding[ctx.train] = held
  return { throttle = clamp(held - GAIN * excess) }
end

return M
