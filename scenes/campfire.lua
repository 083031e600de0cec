-- A campfire at dusk. The flames light their own smoke, the logs and a ring of stones.
-- Try: billow run scenes/campfire.lua --set fuel=30 --set breeze=0.8
local fuel = param("fuel", 12, { min = 0, max = 50 })
local breeze = param("breeze", 0.2, { min = -1.5, max = 1.5 })
local soot = param("soot", 0.04, { min = 0, max = 2 })

-- A lumpy mesh about the Y axis: profile(v) gives its radius and height from end to end.
local function lumpy(profile, roughness, stretch)
  local waves, vertices, faces, n = {}, {}, {}, 48
  for k = 1, 24 do
    local function pick() return (2 * math.random() - 1) * (15 + 6 * k) end
    waves[k] = { pick(), pick() / stretch, pick(), 7 * math.random() }
  end
  for i = 0, n * (n + 1) - 1 do
    local radius, y = profile(i // n / n)
    local x, z, swell = radius * math.cos(2 * math.pi * i / n), radius * math.sin(2 * math.pi * i / n), 1
    for k, w in ipairs(waves) do
      swell = swell + roughness / (k + 2) * math.sin(w[1] * x + w[2] * y + w[3] * z + w[4])
    end
    vertices[i + 1] = { x * swell, y * swell ^ (1 / stretch), z * swell }
    local beside = i - i % n + (i + 1) % n
    if i < n * n then faces[i + 1] = { i + 1, beside + 1, beside + n + 1, i + n + 1 } end
  end
  return mesh{ vertices = vertices, faces = faces }
end
local stone = lumpy(function(v) return 0.07 * math.sin(math.pi * v), 0.05 * math.cos(math.pi * v) end, 0.3, 1)
local log = lumpy(function(v) return v % 1 == 0 and 0 or 0.03, 0.4 * (v - 0.5) end, 0.4, 8)

local things = {}
for k = 1, 14 do
  local turn = 2 * math.pi * k / 14
  table.insert(things, {
    shape = stone, position = { 0.37 * math.cos(turn), 0.025, 0.37 * math.sin(turn) }, filled = true,
    color = 0.1 + 0.12 * math.random(), scale = 0.85 + 0.4 * math.random(), rotation = { 20, 360 * math.random(), 0 },
  })
end
for k = 1, 6 do -- they lean towards the middle
  local turn = 60 * k + 25 * math.random()
  table.insert(things, {
    shape = log, position = { 0.14 * math.cos(math.rad(turn)), 0.12, -0.14 * math.sin(math.rad(turn)) }, filled = true,
    color = { 0.06, 0.035, 0.022 }, rotation = { -50 - 12 * math.random(), turn + 90, 0 },
  })
end

return {
  domain = { size = { 0.9, 1.3, 0.8 }, origin = { -0.42, 0, -0.4 }, resolution = 288 },
  time = { frames = 96, preroll = 1 },
  fluid = { buoyancy = 0.009, cooling = 2, fade = 0.8, vorticity = 2, viscosity = 2e-4 },
  fire = { burn_rate = 6, heat = 2200, soot = soot, expansion = 0.5 },
  emitters = {
    { shape = cylinder(0.16, 0.08), position = { 0, 0.06, 0 }, fuel = fuel, temperature = 700,
      noise = 1, noise_size = 0.06 },
  },
  colliders = things,
  forces = {
    wind{ velocity = { breeze, 0, 0 }, strength = 0.5 },
    turbulence{ strength = 2, size = 0.1, speed = 3, shape = cylinder(0.25, 0.8) },
  },
  camera = { position = { 0.2, 0.75, 2.5 }, target = { 0, 0.47, 0 }, fov = 30 },
  lights = { sun{ direction = { 1, -0.8, 0.7 }, color = { 0.35, 0.55, 1 }, intensity = 1 } },
  look = {
    color = 0.5, opacity = 30, flame = 0.8, kelvin = 1.1, bloom = 0.05,
    sky = { 0.03, 0.05, 0.1 }, background = { 0.003, 0.005, 0.011 }, ground_color = { 0.07, 0.06, 0.05 },
  },
}
