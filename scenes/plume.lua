-- Hot smoke boils up from the ground, rolls round a ball and leans into a breeze.
-- Try: billow run scenes/plume.lua --resolution 256 --size 1920x1080 --set heat=400
local heat = param("heat", 280, { min = 0, max = 1000 })
local swirl = param("swirl", 4, { min = 0, max = 12 })
local breeze = param("breeze", 0.28, { min = -1, max = 1 })

-- Small vents that wander and flicker, each in its own rhythm, break the column into billows.
local vents = {}
for i = 1, 24 do
  local angle, distance = 2.4 * i, 0.04 * math.sqrt(i)
  local rate, phase = 8 + 12 * math.random(), 7 * math.random()
  vents[i] = {
    shape = sphere(0.026),
    position = function(t)
      local turn = angle + 0.4 * math.sin(0.5 * rate * t + phase)
      return { distance * math.cos(turn), 0.025, distance * math.sin(turn) }
    end,
    density = 32,
    temperature = function(t) return heat * (1 + 0.9 * math.sin(rate * t + phase)) end,
  }
end

return {
  domain = { size = { 1.8, 1.8, 1.2 }, origin = { -0.5, 0, -0.6 }, resolution = 112 },
  time = { frames = 96 },
  fluid = { vorticity = swirl, cooling = 1.2, fade = 0.25 },
  initial = { velocity = { breeze, 0, 0 } },
  emitters = vents,
  colliders = { { shape = sphere(0.15), position = { 0.15, 0.6, 0.19 }, color = { 0.55, 0.1, 0.025 } } },
  camera = { position = { 0.1, 0.55, 3.25 }, target = { 0.33, 0.72, 0 }, fov = 30 },
  lights = {
    sun{ direction = { 1, -0.6, 0.25 }, color = { 1, 0.7, 0.44 }, intensity = 14 },
    sun{ direction = { -1, -0.5, 0.6 }, color = { 0.3, 0.55, 1 }, intensity = 4 },
  },
  look = {
    color = 0.52, opacity = 90, bounce = 0.6,
    sky = { 0.14, 0.19, 0.3 }, background = { 0.008, 0.011, 0.02 }, ground_color = { 0.022, 0.026, 0.036 },
  },
}
