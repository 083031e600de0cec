-- Cold fog wells up in a bowl, spills over its rim and pours down a flight of steps.
-- Try: billow run scenes/dry_ice.lua --set weight=4 --set fog=6
local fog = param("fog", 12, { min = 0, max = 30 })
local weight = param("weight", 2.5, { min = 0, max = 6 })

local rise, tread, count = 0.11, 0.2, 4
local top, stone = rise * count, { 0.05, 0.052, 0.06 }
local things = {
  { shape = cylinder(0.12, 0.1), position = { -0.56, top + 0.05, 0 }, color = { 0.4, 0.17, 0.05 } },
  { shape = torus(0.12, 0.018), position = { -0.56, top + 0.1, 0 }, color = { 0.4, 0.17, 0.05 } },
}
for k = 1, count do
  local length = 0.42 + tread * (count - k)
  table.insert(things, {
    shape = box{ length, rise, 1.3 }, position = { -0.8 + length / 2, rise * (k - 0.5), 0 }, color = stone,
  })
end
table.insert(things, { shape = box{ 0.06, 1, 1.3 }, position = { -0.8, 0.5, 0 }, visible = false })

return {
  domain = { size = { 2, 0.75, 1.3 }, origin = { -0.8, 0, -0.65 }, resolution = 320 },
  time = { frames = 120, preroll = 5 },
  fluid = { weight = weight, fade = 0.2, vorticity = 0.5, viscosity = 1e-4 },
  emitters = {
    { shape = cylinder(0.1, 0.04), position = { -0.56, top + 0.125, 0 }, density = fog, velocity = { 0.12, 0.2, 0 },
      noise = 0.9, noise_size = 0.05 },
  },
  colliders = things,
  forces = { turbulence{ strength = 0.04, size = 0.1 } },
  camera = { position = { 2, 1, 1.9 }, target = { 0, 0.22, 0 }, fov = 23 },
  lights = {
    spot{ position = { 0.3, 1.5, -1.2 }, direction = { -0.2, -1.3, 1.2 }, color = { 0.55, 0.78, 1 },
      intensity = 17, angle = 55, softness = 0.7 },
    point{ position = { 0.2, 0.5, 1.2 }, color = { 1, 0.45, 0.2 }, intensity = 3 },
  },
  look = {
    color = 0.85, opacity = 70, bounce = 0.35, anisotropy = 0.45, bloom = 0.04,
    sky = { 0.05, 0.08, 0.15 }, background = { 0.003, 0.005, 0.01 }, ground_color = { 0.025, 0.027, 0.033 },
  },
}
