-- A fuel explosion, 12 m high: a fireball rolls up into a cloud of soot.
-- Try: billow run scenes/explosion.lua --set time.speed=0.25 --set soot=0.3
local fuel = param("fuel", 18, { min = 0, max = 50 })
local soot = param("soot", 0.9, { min = 0, max = 3 })
local swell = param("swell", 1.3, { min = 0, max = 3 })

-- A charge, and gouts of fuel that it throws out.
local charges = {
  { shape = sphere(0.9), position = { 0, 0.5, 0 }, fuel = fuel, temperature = 900, noise = 1, noise_size = 0.5, stop = 0.2 },
}
for k = 1, 14 do
  local turn, up, far = 2.4 * k, 0.2 + 0.8 * k / 14, 2.2 + 1.3 * math.random()
  local out = far * math.sqrt(1.05 - up * up)
  charges[k + 1] = {
    shape = sphere(0.3), fuel = 2 * fuel, temperature = 900, inherit = 0.6, noise = 1, noise_size = 0.3, stop = 0.25,
    position = keys{ { 0, { 0, 0.5, 0 } }, { 0.25, { 0.8 * out * math.cos(turn), 0.5 + far * up, 0.8 * out * math.sin(turn) } } },
  }
end

return {
  domain = { size = { 11, 13, 11 }, resolution = 288 },
  time = { frames = 96 },
  fluid = { buoyancy = 0.008, cooling = 1.6, vorticity = 5 },
  fire = { burn_rate = 3, heat = 1700, soot = soot, expansion = swell },
  emitters = charges,
  forces = { turbulence{ strength = 8, size = 0.9, speed = 2 } },
  camera = { position = { 3, 2.2, 24 }, target = { 0, 5, 0 }, fov = 30 },
  lights = { sun{ direction = { 1, -0.7, -0.1 }, color = { 1, 0.88, 0.75 }, intensity = 9 } },
  look = {
    color = 0.22, opacity = 8, flame = 0.1, bloom = 0.06,
    sky = { 0.2, 0.28, 0.45 }, background = { 0.03, 0.045, 0.075 }, ground_color = { 0.05, 0.047, 0.045 },
  },
}
