-- A torch is waved in the dark, and draws a trail of flame and soot.
-- Try: billow run scenes/torch.lua --set pace=1.2 --set time.speed=0.25
local pace = param("pace", 0.5, { min = 0, max = 1.5 }) -- swings a second
local fuel = param("fuel", 28, { min = 0, max = 100 })

-- The torch turns about a hand, which sways with it. at(d) follows the point d metres up the handle.
local function lean(t) return 42 * math.sin(2 * math.pi * pace * t) end
local function rotation(t) return { 0, 0, lean(t) } end
local function at(d)
  return function(t)
    local angle = math.rad(lean(t))
    return { -(0.25 + d) * math.sin(angle), 0.1 + d * math.cos(angle), 0 }
  end
end

local torch = {
  { shape = capsule(0.014, 0.5), position = at(0.2), rotation = rotation, color = { 0.25, 0.11, 0.04 } },
  { shape = capsule(0.028, 0.13), position = at(0.45), rotation = rotation, color = 0.02 },
}
for k = 0, 2 do -- its binding
  local ring = torus(0.018 + 0.003 * k, 0.006)
  table.insert(torch, { shape = ring, position = at(0.365 + 0.012 * k), rotation = rotation, color = 0.15 })
end

return {
  domain = { size = { 1.6, 1.1, 0.5 }, origin = { -0.8, 0.15, -0.25 }, resolution = 352, walls = { all = "open" } },
  time = { frames = 96, preroll = 0.75 },
  fluid = { buoyancy = 0.006, cooling = 2.2, fade = 1, vorticity = 2, viscosity = 1e-4 },
  fire = { burn_rate = 5, heat = 2400, soot = 0.08, expansion = 0.6 },
  emitters = {
    { shape = capsule(0.045, 0.14), position = at(0.47), rotation = rotation, fuel = fuel, temperature = 800,
      noise = 0.8, noise_size = 0.03, noise_speed = 8 },
  },
  colliders = torch,
  forces = { turbulence{ strength = 1, size = 0.06, speed = 3 }, drag{ strength = 0.5 } },
  camera = { position = { 0, 0.65, 2.1 }, target = { 0, 0.65, 0 }, fov = 26 },
  lights = { sun{ direction = { 1, -0.6, 0.6 }, color = { 0.35, 0.55, 1 }, intensity = 3 } },
  look = {
    color = 0.4, opacity = 40, flame = 1.1, kelvin = 1.1, bloom = 0.05,
    ground = false, sky = { 0.04, 0.06, 0.12 }, background = { 0.004, 0.006, 0.013 },
  },
}
