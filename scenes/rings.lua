-- Two smoke rings meet head on, spread into a sheet and break into ringlets (Lim and Nickels 1992).
-- Try: billow run scenes/rings.lua --set miss=0.05
local push = param("push", 0.9, { min = 0.3, max = 4 })
local miss = param("miss", 0, { min = 0, max = 0.2 })
local ripple = param("ripple", 0.03, { min = 0, max = 2 })

-- A short puff through a disc rolls up into a ring, and takes the smoke at its rim along.
local emitters = {}
for side, color in pairs{ [-1] = { 1, 0.16, 0.04 }, [1] = { 0.04, 0.45, 1 } } do
  local position, rotation = { 0.3 * side, 0.6 + miss * side / 2, 0 }, { 0, 0, 90 }
  table.insert(emitters, {
    shape = cylinder(0.085, 0.04), position = position, rotation = rotation, velocity = { -push * side, 0, 0 }, stop = 0.2,
  })
  table.insert(emitters, {
    shape = torus(0.08, 0.02), position = position, rotation = rotation, density = 80, color = color, stop = 0.2,
  })
end

return {
  domain = { size = { 0.8, 1.2, 1.2 }, resolution = 288, walls = { all = "open" } },
  time = { frames = 96 },
  emitters = emitters,
  forces = { turbulence{ strength = ripple, size = 0.06 } },
  camera = { position = { 1.6, 0.85, 1.5 }, target = { 0, 0.6, 0 }, fov = 30 },
  lights = {
    sun{ direction = { -0.5, -1, -0.5 }, color = 1, intensity = 10 },
    sun{ direction = { 1, -0.2, -0.2 }, color = 1, intensity = 5 },
  },
  look = { color = 0.95, opacity = 120, ground = false, sky = 0.3, background = { 0.006, 0.007, 0.012 } },
}
