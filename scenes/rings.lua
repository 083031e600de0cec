-- Two smoke rings meet head on, spread into a sheet and break into ringlets (Lim and Nickels 1992).
-- Try: billow run scenes/rings.lua --set miss=0.05
local push = param("push", 0.9, { min = 0.3, max = 4 })
local miss = param("miss", 0, { min = 0, max = 0.2 })
local ripple = param("ripple", 0.12, { min = 0, max = 2 })

-- A short puff through a disc rolls up into a ring, and takes the smoke at its rim along.
local emitters = {}
for side, color in pairs{ [-1] = { 1, 0.1, 0.015 }, [1] = { 0.015, 0.35, 1 } } do
  local position, rotation = { 0.3 * side, 0.6 + miss * side / 2, 0 }, { 0, 0, 90 }
  table.insert(emitters, {
    shape = cylinder(0.1, 0.04), position = position, rotation = rotation, velocity = { -push * side, 0, 0 }, stop = 0.16,
  })
  table.insert(emitters, {
    shape = torus(0.1, 0.012), position = position, rotation = rotation, density = 80, color = color, stop = 0.16,
  })
end

return {
  domain = { size = { 0.8, 1.2, 1.2 }, resolution = 352, walls = { all = "open" } },
  time = { frames = 96, speed = 0.75 },
  fluid = { viscosity = 5e-5 },
  emitters = emitters,
  forces = { turbulence{ strength = ripple, size = 0.06, stop = 0.2 } },
  camera = { position = { 1.2, 0.9, 1.7 }, target = { 0, 0.6, 0 }, fov = 32 },
  lights = {
    sun{ direction = { -0.4, -1, -0.2 }, color = 1, intensity = 9 },
    sun{ direction = { 1, -0.2, -0.2 }, color = 1, intensity = 4 },
  },
  look = { color = 0.9, opacity = 150, bounce = 0.4, ground = false, sky = 0.15, background = { 0.004, 0.005, 0.009 } },
}
