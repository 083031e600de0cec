-- A wind tunnel: lines of smoke from a rake follow a car's roof and tangle in its wake.
-- Try: billow run scenes/tunnel.lua --set yaw=20, or put mesh("your.obj") in place of the body.
local speed = param("speed", 4, { min = 0.5, max = 10 })
local yaw = param("yaw", 0, { min = -45, max = 45 })

-- Lofts a mesh through rounded sections, from keys of {half width, bottom, top} along X, smoothed.
local function loft(sections, from, to, squareness)
  local vertices, faces, n = {}, {}, 64
  local function rounded(v) return (v < 0 and -1 or 1) * math.abs(v) ^ squareness end
  for i = 0, n * (n + 1) - 1 do
    local along, turn, s = -math.cos(math.pi * (i // n) / n), 2 * math.pi * i / n, { 0, 0, 0 }
    local x, taper = from + (to - from) * (along + 1) / 2, (1 - math.abs(along) ^ 10) ^ 0.35
    for k = -10, 10 do
      for axis, value in ipairs(sections(x + 0.025 * k)) do s[axis] = s[axis] + value * (11 - math.abs(k)) / 121 end
    end
    local up = taper * rounded(math.sin(turn))
    vertices[i + 1] = { x, (s[2] + s[3] + (s[3] - s[2]) * up) / 2, s[1] * (1 - 0.1 * up) * taper * rounded(math.cos(turn)) }
    local beside = i - i % n + (i + 1) % n
    if i < n * n then faces[i + 1] = { i + 1, beside + 1, beside + n + 1, i + n + 1 } end
  end
  return mesh{ vertices = vertices, faces = faces }
end
local body = keys{
  { -2.1, { 0.68, 0.14, 0.5 } }, { -1.35, { 0.86, 0.13, 0.8 } }, { 0, { 0.82, 0.13, 0.82 } },
  { 1.3, { 0.9, 0.13, 0.92 } }, { 2.1, { 0.76, 0.3, 0.84 } },
}
local cabin = keys{
  { -1, { 0.6, 0.6, 0.72 } }, { -0.15, { 0.64, 0.5, 1.24 } }, { 0.55, { 0.63, 0.5, 1.24 } }, { 1.85, { 0.48, 0.6, 0.84 } },
}

local car = {}
local function add(shape, x, y, z, roll, color)
  local c, s = math.cos(math.rad(yaw)), math.sin(math.rad(yaw))
  table.insert(car, {
    shape = shape, position = { c * x + s * z, y, c * z - s * x }, rotation = { roll, yaw, 0 }, color = color, filled = true,
  })
end
add(loft(body, -2.1, 2.1, 0.45), 0, 0, 0, 0, { 0.3, 0.008, 0.006 })
add(loft(cabin, -1.05, 1.9, 0.6), 0, 0, 0, 0, 0.008)
for k = 0, 3 do
  local x, side = k < 2 and -1.33 or 1.3, k % 2 * 2 - 1
  add(torus(0.26, 0.085), x, 0.345, 0.87 * side, 90, 0.012)
  add(cylinder(0.22, 0.2), x, 0.345, 0.83 * side, 90, 0.08)
end

local rake = {}
for k = 1, 7 do
  local color = k % 2 == 1 and { 0.08, 0.55, 1 } or { 1, 0.95, 0.85 }
  rake[k] = { shape = sphere(0.022), position = { -3.1, 0.1 + 0.23 * k, 0 }, density = 80 * speed, color = color }
end

return {
  domain = {
    size = { 8.8, 2.4, 3.2 }, origin = { -3.3, 0, -1.6 }, resolution = 480,
    walls = { all = "slip", left = { velocity = { speed, 0, 0 } }, right = "open" },
  },
  time = { frames = 96, preroll = 2.5 },
  initial = { velocity = { speed, 0, 0 } },
  emitters = rake,
  colliders = car,
  camera = { position = { -3, 2.2, 9.5 }, target = { 0.6, 0.75, 0 }, fov = 22 },
  lights = {
    sun{ direction = { 0.3, -1, -0.45 }, color = { 0.9, 0.95, 1 }, intensity = 6 },
    sun{ direction = { -0.6, -0.5, 1 }, color = { 0.4, 0.65, 1 }, intensity = 4 },
  },
  look = {
    color = 0.95, opacity = 12, bloom = 0.04,
    sky = { 0.2, 0.25, 0.34 }, background = { 0.003, 0.004, 0.008 }, ground_color = { 0.012, 0.013, 0.016 },
  },
}
