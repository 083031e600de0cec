-- Hot smoke rises round a sphere. Try: billow run scenes/plume.lua --set heat=400 --resolution 256
local heat = param("heat", 200, { min = 0, max = 1000 })
local swirl = param("swirl", 3, { min = 0, max = 10 })

return {
  domain = { size = {1.4, 2, 1.4}, resolution = 96 },
  time = { frames = 72 },
  fluid = { vorticity = swirl, cooling = 1.2, fade = 0.15 },
  emitters = {
    { shape = sphere(0.12), position = function(t) return {0.03 * math.sin(5 * t), 0.14, 0.03 * math.cos(7 * t)} end, density = 12, temperature = heat },
  },
  colliders = {
    { shape = sphere(0.15), position = {0.02, 0.7, 0} },
  },
}
