local M = {}
local waited, luck = 0.0, {}

function M.on_frame(ctx)
  waited = waited + ctx.dt
  if waited > 70 and not ctx.fired.route then
    luck[#luck + 1] = math.random(1000)
    return { fire = { "route" }, message = "Route set, ticket " .. luck[1] }
  end
end

return M
