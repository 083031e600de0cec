-- A fuel explosion: a fireball rolls up into a mushroom of soot, 12 m high.
-- Try: billow run scenes/explosion.lua --set time.speed=0.25 --set soot=0.3
local fuel = param("fuel", 45, { min = 0, max = 100 })
local soot = param("soot", 1, { min = 0, max = 3 })

-- A charge, and gouts of fuel that it throws out.
local charges = {
  { shape = sphere(0.8), position = { 0, 0.5, 0 }, fuel = keys{ { 0.2, fuel }, { 0.3, fuel / 8 }, { 1.2, 0 } },
    temperature = 900, noise = 1, noise_size = 0.35, stop = 1.2 },
}
for k = 1, 16 do
  local turn, up, far = 2.4 * k, 0.15 + 0.85 * k / 16, 1.6 + 2 * math.random()
  local out = 0.8 * far * math.sqrt(1.05 - up * up)
  charges[k + 1] = {
    shape = sphere(0.33), fuel = 2 * fuel, temperature = 900, inherit = 0.8, noise = 1, noise_size = 0.2, stop = 0.25,
    position = keys{ { 0, { 0, 0.5, 0 } }, { 0.25, { out * math.cos(turn), 0.5 + far * up, out * math.sin(turn) } } },
  }
end

return {
  domain = { size = { 11, 14, 11 }, resolution = 352 },
  time = { frames = 96 },
  fluid = { buoyancy = 0.006, cooling = 0.6, vorticity = 2 },
  fire = { burn_rate = 2.5, heat = 3300, soot = soot, expansion = 1.3 },
  emitters = charges,
  forces = { turbulence{ strength = 7, size = 0.5, speed = 4, stop = 0.3 } },
  camera = { position = { 3, 2.2, 23 }, target = { 0, 5.4, 0 }, fov = 31 },
  lights = { sun{ direction = { 1, -0.6, 0.1 }, color = { 1, 0.88, 0.75 }, intensity = 7 } },
  look = {
    color = 0.13, opacity = 30, flame = 0.05, embers = 1.5, kelvin = 1.1, bloom = 0.05,
    sky = { 0.2, 0.28, 0.45 }, background = { 0.01, 0.016, 0.03 }, ground_color = { 0.03, 0.028, 0.027 },
  },
}
